"""A sweep on this machine.

Rows must come as soon as they are known, and a `Game` must be free between two of them. So a thread
works on a piece for as long as the reader keeps coming back, and the sweep takes up from where it stopped.
"""

from __future__ import annotations

import queue
import threading
from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

from zug._options import Clock, Options
from zug._place import Place
from zug._starts import Piece, Questions, Starts

# This bounds the rows that wait for the reader.
_LARGEST_PIECE = 1 << 16
# Work stops when the reader has been away for so many seconds.
_PATIENCE = 0.1
# A wait without an end can't be interrupted on Windows.
_GLANCE = 0.05


class Batch(NamedTuple):
    """The next rows of a sweep, as JSON, and the error that comes after them."""

    warnings: list[str]
    rows: list[str]
    error: Exception | None = None


class Abandoned(Exception):
    """Stops a job whose results nobody waits for."""


class _Run(threading.Thread):
    def __init__(self, place: Place, questions: Questions, piece: Piece, options: Options) -> None:
        super().__init__(name="zug sweep")
        self._job = place.job(options, self._hear)
        self._arguments = (questions.base(place), questions.as_json(), piece.settings)
        # Ends with `None`.
        self._batches: queue.SimpleQueue[Batch | None] = queue.SimpleQueue()
        # When the reader was last here, or `None` while it waits.
        self._left_at: float | None = monotonic()

    def run(self) -> None:
        try:
            self._job.sweep(*self._arguments)
        except Abandoned:
            pass
        except Exception as error:  # noqa: BLE001 - the reader raises it.
            self._batches.put(Batch([], [], error))
        finally:
            # The job holds this thread through its listener, unseen by the garbage collector.
            del self._job
            self._batches.put(None)

    def _hear(self, warnings: list[str], rows: list[str]) -> None:
        if warnings or rows:
            self._batches.put(Batch(warnings, rows))
        left_at = self._left_at
        if left_at is not None and monotonic() - left_at > _PATIENCE:
            raise Abandoned

    def next_batch(self) -> Batch | None:
        try:
            self._left_at = None
            while True:
                try:
                    return self._batches.get(timeout=_GLANCE)
                except queue.Empty:
                    continue
        finally:
            self._left_at = monotonic()


def batches(place: Place, questions: Questions, starts: Starts, first: int, clock: Clock) -> Iterator[Batch]:
    """The rows from the start of this number on."""
    while first < starts.count:
        clock.check()
        run = _Run(place, questions, starts.piece(first, _LARGEST_PIECE), clock.options())
        run.start()
        while batch := run.next_batch():
            first += len(batch.rows)
            yield batch
