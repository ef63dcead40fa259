"""One ordered, bounded parallel map, with one thread a worker.

Each worker has a pipe of its own. The standard library's pools share one, and hang for ever when a worker is killed
in the middle of sending a large result.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.reduction import ForkingPickler
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

import cv2
from threadpoolctl import threadpool_limits

from ..errors import InputError
from .cores import all_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUEUED = 2  # items with one worker, so that it never waits for the next
AHEAD = 4  # items a worker that may be begun before an earlier result is taken
_MAX_WATCHED = 61 if sys.platform == "win32" else None  # pipes in one wait
_EXIT_WAIT_SECONDS = 5
PICKLING_ERRORS = (pickle.PicklingError, AttributeError, TypeError)


@contextmanager
def serial_opencv() -> Iterator[None]:
    """On the small windows of a render, OpenCV's threads double the CPU time and save none."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(0)  # 1 would join the pool's threads, which in a forked child never end
    try:
        yield
    finally:
        if before > 1:
            cv2.setNumThreads(before)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep OpenCV, BLAS and OpenMP to one thread."""
    with serial_opencv(), threadpool_limits(1):
        yield


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Generator[Result, None, None]:
    """`map(function, items)` over `workers` processes, or in this one if there is one worker or one item.

    `function` must pickle, and goes to each worker once, so it may carry large state. `items` is read only a little
    ahead of the results. An exception comes out at its item's place. Workers end with the iterator, or with this
    process however it dies.
    """
    items = iter(items)
    first = list(islice(items, 0 if multiprocessing.current_process().daemon else workers))
    if len(first) < 2:
        yield from map(function, chain(first, items))
        return
    pool: list[_Worker] = []
    try:
        with one_thread(), _ctrl_c_held():  # a forked child inherits a thread pool's locks but not its threads
            pool.extend(_Worker(function) for _ in first)
        yield from _in_order(pool, chain(first, items))
    finally:
        for worker in pool:
            worker.stop()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Processes begun here inherit the block, so a Ctrl-C during their start gives no traceback. Ours comes after."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    if multiprocessing.get_start_method() != "fork":
        resource_tracker.ensure_running()  # its start would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Executor(Protocol):
    """Somewhere to run jobs: this machine's cores, or a cluster."""

    @property
    def workers(self) -> int: ...

    @property
    def local_workers(self) -> int:
        """Processes for work that must stay on this machine."""

    @property
    def grain(self) -> int:
        """How many times larger than a local job a job should be."""

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
        """As `ordered_map`."""


@dataclass(frozen=True)
class LocalPool:
    workers: int = field(default_factory=all_cores)
    grain: int = 1

    @property
    def local_workers(self) -> int:
        return self.workers

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
        gc.freeze()
        try:
            yield from ordered_map(partial(_then_freeze, function), items, self.workers)
        finally:
            gc.unfreeze()


def _then_freeze(function: Callable[[Item], Result], item: Item) -> Result:
    """What outlives a job is in a cache, where the garbage collector need not search again and again."""
    result = function(item)
    gc.collect()
    gc.freeze()
    return result


class Advance(Protocol):
    def __call__(self, done: int, note: str = "") -> None:
        """Count `done` more images, and tell the user `note`."""


Progress = Callable[[str, int], AbstractContextManager[Advance]]  # begins a stage, given its name and its images


@contextmanager
def unwatched(stage: str, total: int) -> Iterator[Advance]:
    yield lambda done, note="": None


def unpicklable(error: Exception) -> InputError:
    return InputError(
        f"the work cannot be sent to other processes ({error}): define your own classes and functions at the top "
        "level of a module, with no lambda or open file in them"
    )


class _Worker:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.places: deque[int] = deque()  # of the items that it holds
        self._process = multiprocessing.Process(target=_serve, args=(function, theirs), daemon=True)
        try:
            self._process.start()
        except PICKLING_ERRORS as error:
            raise unpicklable(error) from error
        theirs.close()

    def give(self, place: int, item: Any) -> None:
        self.places.append(place)
        with self._alive():
            self.pipe.send(item)

    def take(self) -> tuple[int, tuple[Any, Exception | None]]:
        with self._alive():
            return self.places.popleft(), self.pipe.recv()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    @contextmanager
    def _alive(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError) as error:
            self._process.join(_EXIT_WAIT_SECONDS)
            raise InputError(
                f"a worker died (exit code {self._process.exitcode}): run the command again, "
                "with fewer workers if memory ran out"
            ) from error


def _in_order(pool: list[_Worker], items: Iterator[Any]) -> Iterator[Any]:
    done: dict[int, tuple[Any, Exception | None]] = {}
    given = taken = 0
    while True:
        free_places = min(AHEAD * len(pool) - (given - taken), sum(_QUEUED - len(worker.places) for worker in pool))
        for item in islice(items, free_places):
            min(pool, key=lambda worker: len(worker.places)).give(given, item)
            given += 1
        if given == taken:
            return
        if taken in done:
            result, error = done.pop(taken)
            if error:
                raise error
            taken += 1
            yield result
        else:
            busy = sorted((worker for worker in pool if worker.places), key=lambda worker: worker.places[0])
            ready = wait([worker.pipe for worker in busy[:_MAX_WATCHED]])  # the first holds the next result
            done.update(worker.take() for worker in pool if worker.pipe in ready)


def _serve(function: Callable[[Any], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    inbox: SimpleQueue[bytes] = SimpleQueue()
    outbox: SimpleQueue[memoryview] = SimpleQueue()
    parent = multiprocessing.parent_process()
    assert parent is not None
    _repeat_in_thread(lambda: inbox.put(pipe.recv_bytes()))
    _repeat_in_thread(lambda: pipe.send_bytes(outbox.get()))
    _repeat_in_thread(lambda: wait([parent.sentinel]) and os._exit(1))
    with one_thread():
        while True:
            item = ForkingPickler.loads(inbox.get())
            try:
                outbox.put(ForkingPickler.dumps((function(item), None)))
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                outbox.put(ForkingPickler.dumps((None, error)))


def _repeat_in_thread(step: Callable[[], object]) -> None:
    """Repeat `step` in a thread. It can only fail because the parent is gone, and then the process ends."""

    def repeat() -> None:
        try:
            while True:
                step()
        finally:
            os._exit(1)

    threading.Thread(target=repeat, daemon=True).start()
