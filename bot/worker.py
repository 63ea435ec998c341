"""Heavy work runs in another process: on the event loop it would starve the writer of the GIL."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import TYPE_CHECKING, ParamSpec, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

P = ParamSpec("P")
T = TypeVar("T")

IDLE_SECONDS = 120


class Worker:
    """Starts at first use and ends when idle, so that a quiet bot stays small."""

    def __init__(self, *, stays: bool = False) -> None:
        self._stays = stays  # for one whose start takes longer than its callers can wait
        self._pool: ProcessPoolExecutor | None = None
        self._turn = asyncio.Lock()
        self._idle_timer: asyncio.TimerHandle | None = None

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        async with self._turn:
            if self._idle_timer:
                self._idle_timer.cancel()
            try:
                try:
                    return await asyncio.wrap_future(self._started().submit(function, *args, **kwargs))
                except BrokenExecutor:  # killed, perhaps for its memory; the work changes nothing
                    self.stop()
                    return await asyncio.wrap_future(self._started().submit(function, *args, **kwargs))
            finally:
                if not self._stays:
                    self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.stop)

    def stop(self) -> None:
        if self._pool:
            # Or the interpreter would wait at exit for a long export. Python 3.14 has `kill_workers`.
            processes = list(self._pool._processes.values())
            self._pool.shutdown(wait=False, cancel_futures=True)
            for process in processes:
                process.kill()
            self._pool = None

    def _started(self) -> "ProcessPoolExecutor":
        if self._pool is None:
            import multiprocessing  # late: a quiet bot never needs it
            from concurrent.futures import ProcessPoolExecutor

            # After a kill, the pool's helper process tidies up, and would alarm the operator by saying so.
            os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _follow_parent)
        return self._pool


def _follow_parent() -> None:
    """A pool's worker would outlive a parent that was killed."""
    import multiprocessing

    def wait_and_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the parent decides
    threading.Thread(target=wait_and_exit, daemon=True).start()
