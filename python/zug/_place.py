"""A position, with the way to build it again in another process."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable
from typing import NamedTuple, Union

from zug import _native
from zug._errors import warn
from zug._options import Options, for_looking
from zug._values import Settings, as_json, whole_name, without

# Moves as they were typed, or settings of states.
Step = Union[str, Settings]
# Takes the new warnings and rows of a job. It stops the job by raising an exception.
Listener = Callable[[list[str], list[str]], None]


def warn_at_once(warnings: list[str], _rows: list[str]) -> None:
    warn(warnings)


def _ignore(_warnings: list[str], _rows: list[str]) -> None:
    pass


def new_job(
    options: Options | None = None, listener: Listener = warn_at_once, solver: _native.Solver | None = None
) -> _native.Job:
    """With no solver, it is for work that has no position."""
    return _native.Job(solver or _native.Solver(), json.dumps(options or for_looking()), listener)


class Recipe(NamedTuple):
    """A position as plain values."""

    name: str
    text: str
    # Those made before the first move.
    settings: Settings
    steps: list[Step]


class Rules:
    """A file's rules and what is solved of them, which all their positions share."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        # A child of `fork` has none of its parent's threads, and may find their locks held.
        self.process = os.getpid()
        self.solver = _native.Solver()
        self.start = new_job(solver=self.solver).open(name, text)
        self.params, self.states = self.start.names()


class _Trail(NamedTuple):
    """The steps since the start, last first, so that a move copies nothing."""

    last: Step
    earlier: _Trail | None


class Place:
    """Never changes, as seen from outside."""

    def __init__(self, rules: Rules, position: _native.Position, settings: Settings, trail: _Trail | None) -> None:
        self._rules = rules
        self._position = position
        self.settings = settings
        self._trail = trail

    @classmethod
    def start(cls, rules: Rules, settings: Settings, job: _native.Job | None = None) -> Place:
        job = job or new_job(solver=rules.solver)
        return cls(rules, job.set(rules.start, as_json(settings)), settings, None)

    @classmethod
    def of(cls, recipe: Recipe, options: Options | None = None) -> Place:
        """Gives no warnings, since they came when the position was first made."""
        rules = Rules(recipe.name, recipe.text)
        job = new_job(options, _ignore, rules.solver)
        place = cls.start(rules, recipe.settings, job)
        for step in recipe.steps:
            before = place._position
            after = job.play(before, step) if isinstance(step, str) else job.set(before, as_json(step))
            place = place.reached(after, step)
        return place

    def recipe(self) -> Recipe:
        steps = []
        trail = self._trail
        while trail:
            steps.append(trail.last)
            trail = trail.earlier
        return Recipe(self._rules.name, self._rules.text, self.settings, steps[::-1])

    def _here(self) -> Place:
        if self._rules.process != os.getpid():
            fresh = Place.of(self.recipe())
            self._position, self._rules = fresh._position, fresh._rules
        return self

    @property
    def rules(self) -> Rules:
        return self._here()._rules

    @property
    def position(self) -> _native.Position:
        return self._here()._position

    def warn_of_lost_moves(self) -> None:
        if self._trail:
            warn(["setting a param goes back to the start, without the moves that were made"])

    def job(self, options: Options | None = None, listener: Listener = warn_at_once) -> _native.Job:
        return new_job(options, listener, self.rules.solver)

    def has_param(self, names: Iterable[str]) -> bool:
        return any(whole_name(name) in self.rules.params for name in names)

    def reached(self, position: _native.Position, step: Step) -> Place:
        return Place(self.rules, position, self.settings, _Trail(step, self._trail))

    def after(self, moves: str) -> Place:
        return self.reached(self.job().play(self.position, moves), moves)

    def set(self, settings: Settings) -> Place:
        merged = {**without(self.settings, settings), **settings}
        if self.has_param(settings):
            self.warn_of_lost_moves()
            return Place.start(self.rules, merged)
        position = self.job().set(self.position, as_json(settings))
        if self._trail:
            return self.reached(position, settings)
        return Place(self.rules, position, merged, None)
