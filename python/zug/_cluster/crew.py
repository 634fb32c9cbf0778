"""Tasks that are out on a cluster."""

from __future__ import annotations

import queue
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar
from uuid import uuid4

from distributed import Client, Future

from zug._cluster.tasks import Done
from zug._options import Clock
from zug._stream import GLANCE, Abandoned

if TYPE_CHECKING:
    from typing_extensions import Self

Name = TypeVar("Name", bound=Hashable)


class Crew(Generic[Name]):
    """Leaving its `with` calls off every task that is still out. Dask itself reruns those of a lost worker."""

    def __init__(self, client: Client, clock: Clock) -> None:
        if not isinstance(client, Client) or client.asynchronous:
            raise TypeError(f"client must be a dask.distributed.Client that isn't asynchronous, not {client!r}")
        self._client = client
        self._clock = clock
        self._ended: queue.SimpleQueue[tuple[Name, Future[Done]]] = queue.SimpleQueue()
        self._tasks: dict[Name, Callable[[], None]] = {}
        self.out: dict[Name, Future[Done]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        for name in list(self.out):
            self.call_off(name)

    def threads(self) -> int:
        """At least one, since workers may be yet to come."""
        return max(1, sum(self._client.nthreads().values()))

    def send(self, name: Name, task: partial[Done], rank: int, near: str | None = None) -> None:
        """Tasks begin in the order of their ranks, on the worker `near` if it is still there."""

        def submit() -> None:
            # With its arguments inside it, Dask doesn't look through them for keys and futures.
            future = self._client.submit(
                task,
                key=f"zug-{task.func.__name__}-{uuid4().hex}",
                priority=-rank,
                workers=near,
                allow_other_workers=near is not None,
            )
            self.out[name] = future
            future.add_done_callback(lambda ended: self._ended.put((name, ended)))

        self._tasks[name] = submit
        submit()

    def call_off(self, name: Name) -> None:
        del self._tasks[name]
        self.out.pop(name).release()

    def wait(self) -> dict[Name, Done]:
        """The tasks that have ended. There is at least one."""
        results: dict[Name, Done] = {}
        while not results or not self._ended.empty():
            self._clock.check()
            with suppress(queue.Empty):
                name, future = self._ended.get(timeout=GLANCE)
                if self.out.get(name) is not future:
                    continue
                done = future.result()
                if isinstance(done.batch.error, Abandoned):
                    # Its worker was told to close.
                    self._tasks[name]()
                    future.release()
                else:
                    results[name] = done
                    self.call_off(name)
        return results
