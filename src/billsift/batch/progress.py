"""The progress bar of a batch, on a terminal's standard error."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from billsift.errors import BillsiftError


class Progress:
    """Does nothing unless standard error is a terminal."""

    def __init__(self, files: Callable[[], Iterable[object]], *, shares_screen: bool) -> None:
        """`files` lists the batch once more. It is counted in the background, so that work can begin at once."""
        self._bar = None
        self._shares_screen = shares_screen
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.set_lock(threading.RLock())  # its default lock starts a helper process on some systems
            self._bar = tqdm(unit=" files", leave=False, dynamic_ncols=True, smoothing=0.05, miniters=1)
            threading.Thread(target=self._count, args=(files,), daemon=True).start()

    def _count(self, files: Callable[[], Iterable[object]]) -> None:
        assert self._bar is not None
        with suppress(BillsiftError):
            self._bar.total = sum(1 for _ in files())
            self._bar.refresh()

    @contextmanager
    def step(self, *, prints: bool) -> Iterator[None]:
        """Count one file. The bar steps aside for whatever the block writes to the terminal."""
        if self._bar is not None and (prints or self._shares_screen):
            with self._bar.external_write_mode():
                yield
        else:
            yield
        if self._bar is not None:
            self._bar.update()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
