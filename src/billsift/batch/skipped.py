"""Count and name what a batch skipped, through the `billsift` logger."""

import logging

from billsift.values.printable import printable

MOST_NAMED = 50
_log = logging.getLogger("billsift")


class SkipReport:
    """Logs one warning when it is closed. Unless logging is set up, Python prints that on standard error.

    What is past the first `MOST_NAMED` is counted there, and named at the level INFO.
    """

    def __init__(self) -> None:
        self.count = 0
        self._lines: list[str] = []

    def add(self, file: str, member: str | None, cause: str) -> None:
        line = printable(": ".join(filter(None, (file, member, cause))))
        self.count += 1
        if self.count <= MOST_NAMED:
            self._lines.append(line)
        else:
            _log.info("Skipped %s", line)

    def close(self) -> None:
        if self.count:
            more = [f"and {self.count - MOST_NAMED:,} more"] if self.count > MOST_NAMED else []
            _log.warning("%s skipped:\n  %s", f"{self.count:,}", "\n  ".join(self._lines + more))
