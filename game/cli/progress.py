"""A progress bar on standard error, for work that may take a while."""

import sys
from time import monotonic

QUIET_FOR, WIDTH = 0.5, 30


class Bar:
    """Is told the share of some work that is done. It appears only if that takes time, and ends at 1."""

    def __init__(self, work: str) -> None:
        self._work, self._shown = work, False
        self._due: float | None = None

    def __call__(self, share: float) -> None:
        now, done, in_place = monotonic(), share >= 1, sys.stderr.isatty()
        self._due = self._due or now + QUIET_FOR
        if self._shown if done else now >= self._due:
            self._due, self._shown = now + (0.1 if in_place else 5.0), not done
            line = f"{self._work} [{'#' * round(share * WIDTH):.<{WIDTH}}] {share:4.0%}"
            print(line, end="\r" if in_place and not done else "\n", file=sys.stderr, flush=True)
