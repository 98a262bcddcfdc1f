"""The scripts that the application and the report share: D3, and our own views."""

import re
import zipfile
from functools import cache
from importlib import resources

from cellwiring.queries.server import jars

D3_VERSION = "7.9.0"
_D3 = jars.Jar(
    f"org/webjars/npm/d3/{D3_VERSION}/d3-{D3_VERSION}.jar",
    236_614,
    "7ebbb7ec0bff05c40f5b724d12e383837a872f0183c54e443175ac76123d6e05",
)
_IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)
WEB = resources.files("cellwiring.api") / "web"


@cache
def d3() -> str:
    """With its licence. It is downloaded the first time, and then read from the user's cache."""
    (jar,) = jars.cached([_D3], f"D3 {D3_VERSION}")
    folder = zipfile.Path(jar, f"META-INF/resources/webjars/d3/{D3_VERSION}/")
    licence, script = ((folder / name).read_text("utf-8") for name in ("LICENSE", "dist/d3.min.js"))
    return f"/*\n{licence}*/\n{script}"


def bundled(module: str) -> str:
    """A view and all that it imports, as one script. So no two views may declare the same name."""
    bodies: dict[str, str] = {}

    def add(name: str) -> None:
        source = (WEB / "views" / name).read_text("utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in bodies:
                add(imported)
        bodies[name] = _IMPORT.sub("", source)

    add(module)
    return "".join(bodies.values())
