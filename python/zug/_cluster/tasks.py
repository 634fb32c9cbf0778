"""What runs on a worker."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from distributed import get_worker

from zug import _native
from zug._errors import Error
from zug._options import Options
from zug._place import Place, Recipe
from zug._starts import Piece, Questions
from zug._stream import Abandoned, Batch

# Each of a worker's threads keeps its last game, so that its tasks share what is solved.
_kept = threading.local()


class Done(NamedTuple):
    """What a task has come to."""

    batch: Batch
    seconds: float
    worker: str


def _place_of(recipe: Recipe, options: Options) -> Place:
    # As text, since equal dicts may differ in their order, and `True` equals 1.
    key = json.dumps(recipe)
    if getattr(_kept, "key", None) != key:
        _kept.key = _kept.place = None
        _kept.place = Place.of(recipe, options)
        _kept.key = key
    place: Place = _kept.place
    return place


def _run(recipe: Recipe, options: Options, work: Callable[[_native.Job, Place], list[str]]) -> Done:
    began = monotonic()
    worker = get_worker()
    key = worker.get_current_task()
    batch = Batch([], [])

    def hear(warnings: list[str], rows: list[str]) -> None:
        batch.warnings.extend(warnings)
        batch.rows.extend(rows)
        # Dask can't stop a running task. It only marks it.
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed"):
            raise Abandoned

    # Dask pauses a worker that nears its own limit, and then kills it.
    allowed = worker.memory_manager.memory_limit
    defaults: Options = {"threads": 1, "memory": int(allowed) // (2 * worker.state.nthreads) if allowed else None}
    options = {**defaults, **options}
    error: Exception | None = None
    try:
        place = _place_of(recipe, options)
        batch.rows.extend(work(place.job(options, hear), place))
    except (Error, Abandoned) as failure:
        error = failure
    return Done(batch._replace(error=error), monotonic() - began, worker.address)


def sweep_piece(recipe: Recipe, options: Options, questions: Questions, piece: Piece) -> Done:
    def work(job: _native.Job, place: Place) -> list[str]:
        job.sweep(questions.base(place), questions.as_json(), piece.settings)
        return []

    return _run(recipe, options, work)


def solve_opening(recipe: Recipe, options: Options, opening: str) -> Done:
    """Its one row is the finding."""
    return _run(recipe, options, lambda job, place: [job.solve_opening(place.position, opening)])
