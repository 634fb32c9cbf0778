"""Tasks that are out on a cluster."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from time import sleep
from typing import TYPE_CHECKING, Generic, TypeVar
from uuid import uuid4

from distributed import Client, Future

from zug._cluster.tasks import Done
from zug._options import Clock
from zug._stream import Abandoned

if TYPE_CHECKING:
    from typing_extensions import Self

# Between two looks at the tasks, in seconds. Dask's callbacks would outlive the interpreter's threads.
_PAUSE = 0.005

Name = TypeVar("Name", bound=Hashable)


class Crew(Generic[Name]):
    """Leaving its `with` calls off every task that is still out. Dask itself reruns those of a lost worker."""

    def __init__(self, client: Client, clock: Clock) -> None:
        if not isinstance(client, Client) or client.asynchronous:
            raise TypeError(f"client must be a dask.distributed.Client that isn't asynchronous, not {client!r}")
        self._client = client
        self._clock = clock
        self._tasks: dict[Name, Callable[[], None]] = {}
        self.out: dict[Name, Future[Done]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        for name in list(self.out):
            self.call_off(name)

    def _open_client(self) -> Client:
        if self._client.status in ("closing", "closed"):
            raise RuntimeError("the Dask client is closed; a sweep needs it until its last row is read")
        return self._client

    def threads(self) -> int:
        """At least one, since workers may be yet to come."""
        return max(1, sum(self._open_client().nthreads().values()))

    def send(self, name: Name, task: partial[Done], rank: int, near: str | None = None) -> None:
        """Tasks begin in the order of their ranks, on the worker `near` if it is still there."""

        def submit() -> None:
            # With its arguments inside it, Dask doesn't look through them for keys and futures.
            self.out[name] = self._open_client().submit(
                task,
                key=f"zug-{task.func.__name__}-{uuid4().hex}",
                priority=-rank,
                workers=near,
                allow_other_workers=near is not None,
            )

        self._tasks[name] = submit
        submit()

    def call_off(self, name: Name) -> None:
        del self._tasks[name]
        self.out.pop(name).release()

    def wait(self) -> dict[Name, Done]:
        """The tasks that have ended. There is at least one."""
        results: dict[Name, Done] = {}
        while not results:
            self._clock.check()
            self._open_client()
            for name, future in [*self.out.items()]:
                if not future.done():
                    continue
                done = future.result()
                if isinstance(done.batch.error, Abandoned):
                    # Its worker was told to close.
                    self._tasks[name]()
                else:
                    results[name] = done
                    self.call_off(name)
            if not results:
                sleep(_PAUSE)
        return results
