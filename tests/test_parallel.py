import os
import signal
import time
from itertools import count, islice

import cv2
import pytest

from synthtext_zh import InputError
from synthtext_zh.parallel import AHEAD, ordered_map


@pytest.mark.parametrize("workers", [1, 3])
def test_results_keep_their_order(workers):
    assert list(ordered_map(lambda i: time.sleep(i % 3 / 200) or i, range(30), workers)) == list(range(30))
    assert list(ordered_map(abs, [], workers)) == []


def test_items_and_results_may_both_be_larger_than_a_pipe():
    items = [bytes([i]) * 3_000_000 for i in range(8)]
    assert list(ordered_map(bytes, items, 2)) == items


def test_a_slow_item_does_not_let_the_others_pile_up():
    items = count()
    assert list(islice(ordered_map(lambda i: time.sleep(0.2 * (i == 0)) or i, items, 2), 1)) == [0]
    assert next(items) <= 2 * AHEAD


def test_an_error_comes_out_in_its_place():
    results = ordered_map(int, ["1", "2", "x", "4"], 2)
    assert [next(results), next(results)] == [1, 2]
    with pytest.raises(ValueError, match="'x'"):
        next(results)


def test_workers_have_one_thread_and_end_with_the_iterator():
    results = ordered_map(lambda _: (os.getpid(), cv2.getNumThreads()), count(), 2)
    pids, threads = map(set, zip(*islice(results, 20), strict=True))
    results.close()
    assert len(pids - {os.getpid()}) == 2 and threads == {1}
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_a_worker_killed_while_it_sends_is_an_error_not_a_hang():
    results = ordered_map(lambda _: (os.getpid(), bytes(5_000_000)), range(20), 2)
    pid = next(results)[0]
    time.sleep(0.1)  # it is now blocked half-way through its next result
    os.kill(pid, signal.SIGKILL)
    with pytest.raises(InputError, match="a worker died"):
        list(results)
