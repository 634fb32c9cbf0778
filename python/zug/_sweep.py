"""Sweeps."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from zug import _stream
from zug._errors import RulesError, warn
from zug._options import Clock, Options
from zug._place import Place
from zug._results import Document, Format, preformatted
from zug._starts import Questions, Starts

if TYPE_CHECKING:
    from distributed import Client

_MOST_RENDERED = 1_000_000
# A notebook draws a sweep without being asked to, so it must not take on a huge one.
_MOST_DRAWN = 250_000


class Sweep(Document, Iterator[dict[str, Any]]):
    """An iterator with a dict for each start: its settings, and then the answers by query.

    Rows are worked out as they are read. A start that meets a mistake in the rules has `"error"` in
    place of its answers, and one that runs out of memory has `"unknown"`; each comes with a warning.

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
        # The rows that have come and aren't read yet, with `None` where the filter is false.
        self._ready: deque[dict[str, Any] | None] = deque()
        self._come = 0
        self._error: Exception | None = None
        self._warned: set[str] = set()
        place.job(options).plan(questions.base(place), questions.as_json())

    def __next__(self) -> dict[str, Any]:
        while self._ready or self._come < self._starts.count:
            if not self._ready:
                self._fetch()
            elif (row := self._ready.popleft()) is not None:
                return row
        self._batches = None
        raise StopIteration

    def _fetch(self) -> None:
        """After an exception, such as Ctrl-C, the next call takes up where this one was."""
        batches, self._batches = self._batches or self._begin(), None
        with self._clock.running():
            error, self._error = self._error, None
            if error:
                raise error
            batch = next(batches)
        self._ready.extend(json.loads(f"[{','.join(batch.rows)}]"))
        self._come += len(batch.rows)
        self._error = batch.error
        if not batch.error:
            self._batches = batches
        # Each piece gives the same warnings about the rules.
        fresh = [each for each in dict.fromkeys(batch.warnings) if each not in self._warned]
        self._warned.update(fresh)
        warn(fresh)

    def _begin(self) -> Iterator[_stream.Batch]:
        if self._client is None:
            return _stream.batches(self._place, self._questions, self._starts, self._come, self._clock)
        from zug._cluster import sweep

        return sweep.batches(self._client, self._place, self._questions, self._starts, self._come, self._clock)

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

    @property
    def _is_drawn(self) -> bool:
        return self._client is None and 0 < self._starts.count <= _MOST_DRAWN

    @cached_property
    def _picture(self) -> str | None:
        try:
            return self.render("svg") if self._is_drawn else None
        except RulesError:
            # It is no map. A mistake in the rules comes again when it is made a table.
            return None

    def _repr_svg_(self) -> str | None:
        return self._picture

    def _repr_html_(self) -> str | None:
        return self._picture or (preformatted(str(self)) if self._is_drawn else None)
