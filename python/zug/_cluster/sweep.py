"""A sweep, cut into pieces for a cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import partial

from distributed import Client

from zug._cluster.crew import Crew
from zug._cluster.tasks import Done, sweep_piece
from zug._options import Clock, Options
from zug._place import Place
from zug._starts import Questions, Starts
from zug._stream import Batch

# A piece should take about so many seconds: long beside Dask's cost for a task, short beside the whole.
_AIM = 0.3
_LARGEST_PIECE = 1 << 14
# For each thread of the cluster: the pieces that are out, so that none idles between two.
_OUT = 3
# The same with those that have ended, and wait for a slow one before them.
_AHEAD = 32


def batches(
    client: Client, place: Place, questions: Questions, starts: Starts, first: int, clock: Clock
) -> Iterator[Batch]:
    """The rows from the start of this number on, in order."""
    recipe = place.recipe()
    # The sizes of the pieces that aren't handed on yet, by their first starts, which `due` has in order.
    sizes: dict[int, int] = {}
    due: deque[int] = deque()
    ended: dict[int, Done] = {}
    size = 1
    with Crew[int](client, clock) as crew:
        while due or first < starts.count:
            threads = crew.threads()
            while first < starts.count and len(crew.out) < _OUT * threads and len(due) < _AHEAD * threads:
                # Pieces shrink towards the end, so that all threads finish together.
                piece = starts.piece(first, max(1, min(size, (starts.count - first) // (_OUT * threads))))
                # The clock runs here, and the tasks are called off with it.
                options: Options = {**clock.options(), "time": None}
                crew.send(first, partial(sweep_piece, recipe, options, questions, piece), rank=first)
                sizes[first] = piece.size
                due.append(first)
                first += piece.size
            for number, done in crew.wait().items():
                ended[number] = done
                size = _next_size(sizes.pop(number), done.seconds, size)
            while due and due[0] in ended:
                yield ended.pop(due.popleft()).batch


def _next_size(measured: int, seconds: float, size: int) -> int:
    """It grows slowly, since later starts are often the harder ones."""
    fitting = int(measured * _AIM / max(seconds, 1e-6))
    return max(1, min(fitting, max(size, 4 * measured), _LARGEST_PIECE))
