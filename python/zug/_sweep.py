"""Sweeps."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from zug import _stream
from zug._errors import Error, RulesError, warn
from zug._options import Clock, Options
from zug._place import Place
from zug._results import Document, Format, preformatted
from zug._starts import Questions, Starts

if TYPE_CHECKING:
    from distributed import Client

_MOST_RENDERED = 1_000_000
# A notebook draws a sweep without being asked to, so it must not take on a huge one.
_MOST_DRAWN = 250_000


class _Ready(NamedTuple):
    first_start: int
    # With `None` where the filter is false.
    rows: list[dict[str, Any] | None]


class _Drawing(NamedTuple):
    svg: str | None
    html: str | None


class Sweep(Document, Iterator[dict[str, Any]]):
    """An iterator with a dict for each start: its settings, and then the answers by query.

    Rows are worked out as they are read. A start that meets a mistake in the rules has `"error"` in
    place of its answers, and one that runs out of memory has `"unknown"`; each comes with a warning.
    Under `where`, such a start raises its error instead.

    Printing, drawing, `render` and `save` run the whole sweep on this machine, and use up no rows.
    """

    __module__ = "zug"

    def __init__(
        self, place: Place, questions: Questions, starts: Starts, options: Options, client: Client | None
    ) -> None:
        """`Game.sweep` makes one."""
        self._place = place
        self._questions = questions
        self._starts = starts
        self._options = options
        self._client = client
        self._clock = Clock(options)
        self._batches: Iterator[_stream.Batch] | None = None
        # Each changes by one assignment, so that Ctrl-C can't leave them at odds.
        self._next_start = 0
        self._ready = _Ready(0, [])
        self._error: Exception | None = None
        self._drawing: _Drawing | None = None
        self._reading = threading.RLock()
        self._warned: set[str] = set()
        place.job(options).plan(questions.base(place), questions.as_json())

    def __next__(self) -> dict[str, Any]:
        with self._reading:
            while self._next_start < self._starts.count:
                first_start, rows = self._ready
                if self._next_start == first_start + len(rows):
                    self._fetch()
                    continue
                row = rows[self._next_start - first_start]
                self._next_start += 1
                if row is not None:
                    return row
            self.close()
        raise StopIteration

    def _fetch(self) -> None:
        """After an exception, the next call takes up at the first start that isn't read."""
        batches, self._batches = self._batches or self._begin(), None
        with self._clock.running():
            error, self._error = self._error, None
            if error:
                raise error
            batch = next(batches)
        self._ready = _Ready(self._next_start, json.loads(f"[{','.join(batch.rows)}]"))
        self._error = batch.error
        if not batch.error:
            self._batches = batches
        # Each piece gives the same warnings about the rules.
        fresh = [each for each in dict.fromkeys(batch.warnings) if each not in self._warned]
        self._warned.update(fresh)
        warn(fresh)

    def _begin(self) -> Iterator[_stream.Batch]:
        if self._client is None:
            return _stream.batches(self._place, self._questions, self._starts, self._next_start, self._clock)
        from zug._cluster import sweep

        return sweep.batches(self._client, self._place, self._questions, self._starts, self._next_start, self._clock)

    def close(self) -> None:
        """Calls off the work that is ahead of the reader. Dropping the sweep does so too."""
        self._batches = None

    def render(self, format: Format = "text") -> str:
        """What `zug ask` prints with `--format`: a table, or for one query over one or two ints a picture."""
        count = self._starts.count
        if count > _MOST_RENDERED:
            raise ValueError(f"a sweep of {count:,} starts can be read row by row; {_MOST_RENDERED:,} can be rendered")
        if count == 0:
            return ""
        job = self._place.job(self._options)
        settings = self._starts.piece(0, count).settings
        return job.render_sweep(self._questions.base(self._place), self._questions.as_json(), settings, format)

    def __repr__(self) -> str:
        return f"<zug.Sweep of {self._starts.count:,} starts>"

    def _draw(self) -> _Drawing:
        if self._client is not None or not 0 < self._starts.count <= _MOST_DRAWN:
            return _Drawing(None, None)
        try:
            # It may be no map. A mistake in the rules comes again when it is made a table.
            with suppress(RulesError):
                svg = self.render("svg")
                return _Drawing(svg, svg)
            return _Drawing(None, preformatted(str(self)))
        except Error as error:
            return _Drawing(None, preformatted(f"{type(error).__name__}: {error}"))

    def _drawn(self) -> _Drawing:
        """Jupyter asks for each form in turn, and the sweep should run once."""
        self._drawing = self._drawing or self._draw()
        return self._drawing

    def _repr_svg_(self) -> str | None:
        return self._drawn().svg

    def _repr_html_(self) -> str | None:
        return self._drawn().html
