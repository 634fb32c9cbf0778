"""One position, shared by its openings. The core says which of them are needed, and this runs them."""

from __future__ import annotations

from collections import Counter
from functools import partial

from distributed import Client

from zug import _native
from zug._cluster.crew import Crew
from zug._cluster.tasks import solve_opening
from zug._errors import Unknown, warn
from zug._options import Clock, Options
from zug._place import Place

# For each thread. The rest wait here, since Dask would put a task for a certain worker before them.
_OUT = 2
# An opening that isn't solved in its turn waits until the rest have had theirs, so that a hopeless one
# can't keep out an easy win. Turns grow, so that little is lost if it goes on at another worker.
_FIRST_TURN = 2.0
_GROWTH = 4


def by_openings(client: Client, place: Place, is_quick: bool, options: Options) -> _native.Report | None:
    """`None` for a game that has no use for openings."""
    clock = Clock(options)
    with clock.running(), Crew[str](client, clock) as crew:
        # Openings share no table, so more than one for each thread would only repeat work.
        openings = place.job(clock.options()).openings(place.position, is_quick, crew.threads())
        if openings is None:
            return None
        shifts = _Shifts(crew, place, options)
        findings: list[str] = []
        while needed := place.job(clock.options()).needed(openings, findings):
            shifts.keep_to(needed)
            findings = shifts.wait()
        shifts.keep_to([])
        return place.job(clock.options()).conclude(openings)


class _Shifts:
    def __init__(self, crew: Crew[str], place: Place, options: Options) -> None:
        self._crew = crew
        self._recipe = place.recipe()
        self._options = options
        self._turns: Counter[str] = Counter()
        self._last_worker: dict[str, str] = {}
        self._out_of_memory: dict[str, Unknown] = {}
        self._sent = 0
        self._warned: set[str] = set()

    def keep_to(self, needed: list[str]) -> None:
        """Has only these openings out. Raises `Unknown` if none of them fits in memory."""
        for opening in self._crew.out.keys() - needed:
            self._crew.call_off(opening)
        waiting = [each for each in needed if each not in self._crew.out and each not in self._out_of_memory]
        waiting.sort(key=lambda opening: self._turns[opening])
        for opening in waiting[: max(0, _OUT * self._crew.threads() - len(self._crew.out))]:
            options: Options = {**self._options, "time": _FIRST_TURN * _GROWTH ** self._turns[opening]}
            task = partial(solve_opening, self._recipe, options, opening)
            self._crew.send(opening, task, rank=self._sent, near=self._last_worker.get(opening))
            self._sent += 1
        if needed and not self._crew.out:
            raise self._out_of_memory[needed[0]]

    def wait(self) -> list[str]:
        """The findings of the next turns to end."""
        findings = []
        for opening, done in self._crew.wait().items():
            warn(each for each in done.batch.warnings if each not in self._warned)
            self._warned.update(done.batch.warnings)
            error = done.batch.error
            if error is None:
                findings.extend(done.batch.rows)
            elif not isinstance(error, Unknown):
                raise error
            elif error.limit == "memory":
                self._out_of_memory[opening] = error
            else:
                self._turns[opening] += 1
                self._last_worker[opening] = done.worker
        return findings
