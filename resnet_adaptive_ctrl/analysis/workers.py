"""Runs independent jobs on this computer's cores or on a Dask cluster."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from typing import TypeVar

from tqdm import tqdm

_Job = TypeVar("_Job")
_Done = TypeVar("_Done")
_CONNECT_S = 10


class Workers:
    """`count` jobs run at once. With no executor they run in this process."""

    def __init__(self, executor: Executor | None = None, count: int = 1) -> None:
        self.count = count
        self._executor = executor

    def map(
        self, function: Callable[[_Job], _Done], jobs: Sequence[_Job], progress: bool = True
    ) -> list[_Done]:
        """The results in the jobs' order. The progress bar shows on a terminal only."""
        shown = {"total": len(jobs), "leave": False, "disable": None if progress else True}
        if self._executor is None:
            return [function(job) for job in tqdm(jobs, **shown)]  # type: ignore[call-overload]
        futures = [self._executor.submit(function, job) for job in jobs]
        try:
            for future in tqdm(as_completed(futures), **shown):  # type: ignore[call-overload]
                future.result()  # the first error ends the run
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()


@contextlib.contextmanager
def open_workers(jobs: int | None = None, dask: str | None = None) -> Iterator[Workers]:
    """`jobs` processes (by default one for each core), or the Dask scheduler at `dask`."""
    if dask:
        with _cluster(dask) as workers:
            yield workers
    elif (count := jobs or _cores()) == 1:
        yield Workers()
    else:
        # Ctrl-C is for the parent to act on.
        ignore = signal.SIGINT, signal.SIG_IGN
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(count, context, signal.signal, ignore) as executor:
            yield Workers(executor, count)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a Dask cluster needs: pip install 'dask[distributed]'") from None
    with Client(address, timeout=_CONNECT_S, set_as_default=False) as client:  # type: ignore[no-untyped-call,unused-ignore]
        if not (count := sum(client.nthreads().values())):
            raise ValueError(f"the Dask scheduler at {address} has no workers")
        yield Workers(client.get_executor(pure=False), count)
