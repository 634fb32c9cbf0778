"""Times one piece of work in the Python package, for run.py. Starting the cluster isn't counted.

Usage: python benches/in_python.py WORK SIZE WORKERS
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack

import zug
from distributed import Client


def sweep(size: int, client: Client | None) -> object:
    return list(zug.load("chomp", rows=3).sweep("plies", cols=range(1, size + 1), client=client, threads=1))


def quick(size: int, client: Client | None) -> object:
    return zug.load("connect-four", cols=size, rows=size - 1).solve(quick=True, client=client, threads=1).value


WORKS: dict[str, Callable[[int, Client | None], object]] = {"sweep": sweep, "quick": quick}


def main() -> None:
    work, size, workers = WORKS[sys.argv[1]], int(sys.argv[2]), int(sys.argv[3])
    warnings.simplefilter("ignore", zug.Notice)
    with ExitStack() as stack:
        client = None
        if workers:
            client = stack.enter_context(Client(n_workers=workers, threads_per_worker=1, dashboard_address=None))
        began = time.perf_counter()
        answer = work(size, client)
        print(json.dumps({"answer": answer, "seconds": time.perf_counter() - began}))


if __name__ == "__main__":
    main()
