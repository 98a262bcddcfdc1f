"""The time that a search has left."""

import math
from time import monotonic


class Deadline:
    """A moment some seconds of wall time from now; never, if `seconds` is None."""

    def __init__(self, seconds: float | None) -> None:
        self._end = monotonic() + (math.inf if seconds is None else seconds)

    @property
    def passed(self) -> bool:
        return monotonic() >= self._end

    def check(self) -> None:
        """Raise TimeoutError once the moment has passed."""
        if self.passed:
            raise TimeoutError
