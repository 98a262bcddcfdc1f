"""Options, declared once. Python, the command line, HTTP and the browser all read them from here.

An option is a field of a dataclass, or a parameter of a function, that is annotated with its `Option`:

    restart: Annotated[float, Option("The chance of a restart.", above=0, most=1)] = 0.5

A message names one in backticks, and the command line respells that as its flag.
"""

import inspect
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from functools import cache, cached_property, wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from cellwiring.engine.errors import InputError, listing, suggestion

File = str | os.PathLike[str]
Names = str | Iterable[str]
"""A collection of names, or one text with commas between them."""
Parameters = dict[str, Any]
REQUIRED = inspect.Parameter.empty

Group = TypeVar("Group")
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    help: str
    least: float | None = None
    most: float | None = None
    above: float | None = None
    """Like `least`, but the bound itself is refused."""
    flags: str | None = None
    """The command line's spelling, where that is not the name with dashes."""
    advanced: bool = False
    """Forms fold it away."""
    names: str | None = None
    """What its value names, for forms to offer: a kind of dataset, `run` or `protein`."""
    choices: Callable[[], Sequence[str]] | None = None
    """For choices that are only known once the plug-ins are."""
    plugins: Callable[[], Any] | None = None
    """Gives the `Registry` that it chooses from. Other options may then be `only` for some choices."""
    positional: bool = False
    local: bool = False
    """It steers the machines that compute, so HTTP does not offer it."""
    writes: bool = False
    """Whether the file that it names is written, not read."""


NewName = Annotated[str, Option("The name to store it under.")]
Replace = Annotated[bool, Option("Replace what has that name now.")]


@dataclass(frozen=True)
class Declared:
    """An option as the fronts see it."""

    name: str
    type: Any
    option: Option
    default: Any
    only: Mapping[str, Any] = field(default_factory=dict)
    """If it belongs to some methods or models alone: their names, each with its default there."""

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @cached_property
    def types(self) -> tuple[Any, ...]:
        """The alternatives of its type, apart from None."""
        parts = get_args(self.type) if get_origin(self.type) in (Union, UnionType) else (self.type,)
        return tuple(part for part in parts if part is not NoneType)

    @property
    def flags(self) -> list[str]:
        return (self.option.flags or "--" + self.name.replace("_", "-")).split()

    @property
    def takes_file(self) -> bool:
        return os.PathLike[str] in self.types

    @property
    def takes_names(self) -> bool:
        return Iterable[str] in self.types

    @property
    def choices(self) -> Sequence[str]:
        if self.option.plugins:
            return list(self.option.plugins().all())
        if self.option.choices:
            return self.option.choices()
        return get_args(self.types[0]) if get_origin(self.types[0]) is Literal else ()

    def plain(self, value: Any) -> Any:
        """A script's value in Python's own types, which numpy's and pandas' are not. Ids become text."""
        if value is None or isinstance(value, str | Mapping):
            return value
        if self.takes_names and isinstance(value, Iterable):
            return list(value)
        if isinstance(value, Real) and not isinstance(value, bool):
            number = int(value) if isinstance(value, Integral) else float(value)
            return str(number) if self.types == (str,) or self.takes_names else number
        return bool(value) if self.types == (bool,) and value in (True, False) else value

    def check(self, value: Any) -> None:
        if value is None:
            return
        if (choices := self.choices) and not self.takes_names:  # who splits the names checks them
            check_choice(self.name, value, choices)
        elif self.types in ((int,), (float,)):
            self._check_number(value, whole=self.types == (int,))
        elif self.types == (bool,) and value not in (True, False):
            raise InputError(f"`{self.name}` is {value!r}. Give True or False.")

    def _check_number(self, value: Any, *, whole: bool) -> None:
        least, most, above = self.option.least, self.option.most, self.option.above
        numeric = isinstance(value, Integral if whole else Real)
        if (
            numeric
            and (most == math.inf or -math.inf < value < math.inf)
            and (least is None or value >= least)
            and (most is None or value <= most)
            and (above is None or value > above)
        ):
            return
        bounds = {"from": least, "above": above, "up to" if least is None else "to": most}
        span = "".join(
            f" {word} {bound:,}" for word, bound in bounds.items() if bound not in (None, math.inf, -math.inf)
        )
        raise InputError(f"`{self.name}` is {value!r}. Give a {'whole ' * whole}number{span}.")


class Options:
    """The base of a dataclass of options, which checks them as it is made."""

    def __post_init__(self) -> None:
        for option in declared(type(self)):
            option.check(getattr(self, option.name))


def check_choice(name: str, value: Any, choices: Sequence[str]) -> None:
    if value not in choices:
        hint = suggestion(str(value), choices)
        raise InputError(f"`{name}` is {value!r}. Choose from {listing(choices, 50)}.{hint}")


def declared(holder: Any) -> tuple[Declared, ...]:
    """The options of a dataclass or a function. `**more: Annotated[Any, A, B]` takes those of A and B too."""
    return _declared(holder)


@cache
def _declared(holder: Any) -> tuple[Declared, ...]:
    if not is_dataclass(holder):
        return getattr(holder, "options", None) or tuple(_of_function(holder))
    hints = get_type_hints(holder, include_extras=True)
    return tuple(
        Declared(part.name, kind, option, REQUIRED if part.default is MISSING else part.default)
        for part in fields(holder)
        for kind, option in [(*get_args(hints[part.name]), None, None)[:2]]
        if isinstance(option, Option)
    )


def _of_function(function: Callable[..., Any]) -> Iterable[Declared]:
    for parameter in inspect.signature(function).parameters.values():
        kind, *described = get_args(parameter.annotation)
        if parameter.kind is not parameter.VAR_KEYWORD:
            yield Declared(parameter.name, kind, described[0], parameter.default)
        else:
            for more in described:
                yield from more() if inspect.isfunction(more) else declared(more)


def built(group: type[Group], given: Mapping[str, Any], /, **settled: Any) -> Group:
    """A dataclass of options from those flat keywords that it has. None stands for the default."""
    own = {o.name: given[o.name] for o in declared(group) if given.get(o.name) is not None}
    for option in declared(group):
        if option.required and option.name not in own | settled:
            raise InputError(f"Give `{option.name}`. {option.option.help}")
    return group(**own | settled)


def plain_keywords(keywords: Mapping[str, Any], options: Iterable[Declared]) -> dict[str, Any]:
    """Each must be one of the options."""
    known = {option.name: option for option in options}
    if unknown := sorted(set(keywords).difference(known)):
        raise TypeError(f"There is no option {unknown[0]!r}.{suggestion(unknown[0], known)}")
    return {name: known[name].plain(value) for name, value in keywords.items()}


def checked(function: Function) -> Function:
    """Check a function's options at each call."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        options = declared(function)
        keywords = plain_keywords(keywords, options)
        for place, option in enumerate(options):
            option.check(arguments[place] if place < len(arguments) else keywords.get(option.name))
        return function(*arguments, **keywords)

    return cast(Function, call)
