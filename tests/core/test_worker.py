import asyncio
import os
import time

import psutil
import pytest

from bot.core.workers import Worker, WorkerLost
from tests.support.live import eventually


@pytest.fixture
async def worker():
    yield (worker := Worker())
    worker.stop()


async def test_results_and_errors_come_back_whatever_the_work_prints(worker):
    assert await worker.run(print, "noise", flush=True) is None
    assert await worker.run(bytes.upper, b"a" * 10**6) == b"A" * 10**6
    with pytest.raises(ValueError, match="seven"):
        await worker.run(int, "seven")


async def test_the_answer_to_a_cancelled_caller_is_not_given_to_the_next(worker):
    pid = await worker.run(os.getpid)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(worker.run(time.sleep, 0.2), 0.05)
    assert await worker.run(os.getpid) == pid


async def test_a_killed_worker_is_replaced_but_work_that_kills_it_fails(worker):
    psutil.Process(pid := await worker.run(os.getpid)).kill()
    assert await worker.run(os.getpid) != pid
    with pytest.raises(WorkerLost):
        await worker.run(os._exit, 1)
    assert await worker.run(abs, -1) == 1


async def test_an_idle_worker_leaves_no_process_behind(worker, monkeypatch):
    monkeypatch.setattr("bot.core.workers.IDLE_SECONDS", 0.01)
    before = set(psutil.Process().children())
    await worker.run(os.getpid)
    await eventually(lambda: set(psutil.Process().children()) <= before)
