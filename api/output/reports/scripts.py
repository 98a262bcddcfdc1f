"""The scripts that the application and the report share: D3, and our own views."""

import re
import zipfile
from collections import defaultdict
from functools import cache
from importlib import resources

from cellwiring.engine.errors import DatabaseError
from cellwiring.queries.server import jars

D3_VERSION = "7.9.0"
_D3 = jars.Jar(
    f"org/webjars/npm/d3/{D3_VERSION}/d3-{D3_VERSION}.jar",
    236_614,
    "7ebbb7ec0bff05c40f5b724d12e383837a872f0183c54e443175ac76123d6e05",
)
_IMPORT = re.compile(r'^import \{ (.+) \} from "\./(\w+)\.js";', re.MULTILINE)
WEB = resources.files("cellwiring.api") / "web"


@cache
def d3() -> str:
    """With its licence. It is downloaded the first time, and then read from the user's cache."""
    try:
        (jar,) = jars.cached([_D3], f"D3 {D3_VERSION}")
    except DatabaseError as error:
        need = "The application and reports draw with the library D3, which needs the internet once."
        raise DatabaseError(f"{need} {error}") from error
    folder = zipfile.Path(jar, f"META-INF/resources/webjars/d3/{D3_VERSION}/")
    licence, script = ((folder / name).read_text("utf-8") for name in ("LICENSE", "dist/d3.min.js"))
    return f"/*\n{licence}*/\n{script}"


def bundled(main: str) -> str:
    """A view and all that it imports, as one script in which each module is a function's body."""
    bodies: dict[str, str] = {}
    offered: dict[str, set[str]] = defaultdict(set)

    def add(module: str) -> None:
        source = (WEB / "views" / f"{module}.js").read_text("utf-8")
        for names, imported in _IMPORT.findall(source):
            offered[imported].update(names.split(", "))
            if imported not in bodies:
                add(imported)
        bodies[module] = re.sub(r"(?m)^export ", "", _IMPORT.sub(r"const { \1 } = $\2;", source))

    add(main)
    return "".join(
        f"const ${module} = (() => {{\n{body}return {{ {', '.join(sorted(offered[module]))} }};\n}})();\n"
        for module, body in bodies.items()
    )
