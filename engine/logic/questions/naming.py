"""Species as a user types them, alone or with a number: `EGF`, `MEK=0.5`."""

import math
from collections.abc import Collection

from cellwiring.engine.errors import InputError, NotFoundError, suggestion
from cellwiring.engine.name_lists import assignments, readings, split_names
from cellwiring.engine.options import Names


def find(name: str, species: Collection[str], option: str) -> str:
    """The species spelled so, or else the only one that differs in letter case or by MIDAS's final i."""
    spellings = [name, *([name[:-1]] if option in ("inhibitors", "targets") and name.endswith("i") else [])]
    for spelling in spellings:
        alike = (
            [spelling] if spelling in species else [s for s in species if s.casefold() == spelling.casefold()]
        )
        if len(alike) == 1:
            return alike[0]
    raise NotFoundError(f"`{option}` names {name!r}, which the model lacks.{suggestion(name, species)}")


def amounts(given: Names | None, species: Collection[str], option: str) -> dict[str, float | None]:
    """Each species with the number after its `=`, if any. From Python, a dict will do."""
    if isinstance(given, str):
        given = split_names(given, {text for text in readings(given) if _parts(text, species)[0] in species})
    found: dict[str, float | None] = {}
    for text in assignments(given or ()):
        name, number = _parts(text, species)
        try:
            amount = None if number is None else float(number)
        except ValueError:
            amount = math.nan
        if amount is not None and not math.isfinite(amount):
            raise InputError(f"In `{option}`, {text!r} has no number after its =. Write one like {name}=0.5.")
        if found.setdefault(find(name, species, option), amount) != amount:
            raise InputError(f"`{option}` names {name} twice, with different values. Keep one.")
    return found


def _parts(text: str, species: Collection[str]) -> tuple[str, str | None]:
    name, equals, number = text.rpartition("=")
    return (name.strip(), number) if equals and text not in species and "," not in number else (text, None)


def goals(given: Names | None, species: Collection[str]) -> dict[str, float]:
    found = amounts(given, species, "goal")
    if bare := [name for name, value in found.items() if value is None]:
        raise InputError(
            f"`goal` gives no value for {bare[0]}. Write {bare[0]}=0 for off, or {bare[0]}=1 for on."
        )
    return {name: value for name, value in found.items() if value is not None}
