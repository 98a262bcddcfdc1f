"""The seam between a workflow and the engine, at which a batch sends the work to other cores or machines."""

from collections.abc import Callable
from contextvars import ContextVar, copy_context
from functools import partial
from typing import Any, NoReturn, ParamSpec, TypeVar, cast

from cellwiring.queries.progress import watcher

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

delegate: ContextVar[Callable[[partial[Any]], Any] | None] = ContextVar("delegate", default=None)
"""While this is set, it gets each engine call and returns its result."""
marks: ContextVar[dict[str, Any] | None] = ContextVar("marks", default=None)
"""While this is set, new runs record these properties too."""


def computed(
    function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call the engine, from the extracted data to the result that will be stored.

    The call and its result must pickle, apart from callbacks, whose keywords start with `on_`. To resample, a
    batch repeats the call with another interactome or experiment in place of the first positional one.
    """
    if (elsewhere := delegate.get()) is None:
        return function(*args, **kwargs)
    portable = {name: value for name, value in kwargs.items() if not name.startswith("on_")}
    return cast(Result, elsewhere(partial(cast(Callable[..., Any], function), *args, **portable)))


class Unwatched:
    """The `watcher` of a batch's runs."""

    def step(self, doing: str, done: int, total: int | None) -> None:
        """The batch has one bar, and its runs have none."""

    def publishing(self) -> None:
        """A run that got this far is kept, even after an interruption."""


class _ReachedError(Exception):
    """Carries the engine call out of a workflow, which so stores nothing."""


def engine_call(workflow: Callable[[], Any]) -> partial[Any]:
    """Let a workflow check its options and extract its data, and return the call that it would then make."""

    def stop(call: partial[Any]) -> NoReturn:
        raise _ReachedError(call)

    context = copy_context()
    context.run(delegate.set, stop)
    context.run(watcher.set, Unwatched())
    try:
        context.run(workflow)
    except _ReachedError as reached:
        return cast(partial[Any], reached.args[0])
    raise TypeError("The workflow does not call the engine through `computed`.")
