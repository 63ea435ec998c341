"""Runs an embedding model in a worker process, with a limit on every wait, and downloads the model."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from bot.core.loops import wait_for
from bot.core.workers import Worker, WorkerLost
from bot.text import embedding_model
from bot.text.embedding_model import DEFAULT_MODEL, NoModel

log = logging.getLogger(__name__)

T = TypeVar("T")

# Past these, the worker counts as hung and is killed.
ANSWER_SECONDS, START_SECONDS, DOWNLOAD_SECONDS = 5.0, 30.0, 3_600.0
WAIT_SECONDS = 10.0  # a member waits this long for the first download
RETRY_SECONDS, MAX_RETRY_SECONDS = 5.0, 3_600.0


class EmbeddingModel:
    def __init__(self, name: str) -> None:
        self.name, self.worker = name, Worker()
        self._lock = asyncio.Lock()  # so that no time limit counts the wait for other callers
        self._fetched = asyncio.Event()  # clear while a download is worth waiting for
        self._fetched.set()
        self._has_warned = False

    async def run(self, work: Callable[[], T], seconds: float = 0) -> T:
        """Runs work in the worker, or raises `NoModel`. Each call tries afresh."""
        async with self._lock:
            if self.worker.pid is None:
                if self.name == DEFAULT_MODEL and not embedding_model.find(self.name):
                    raise NoModel(f"it is not in {embedding_model.cache_folder()}")
                seconds += START_SECONDS
            return await _run_with_timeout(seconds + ANSWER_SECONDS, self.worker, work)

    async def answer(self, work: Callable[[], T]) -> T | None:
        """As `run`, for a member who is waiting. Returns None if the model is unavailable or fails."""
        if not self._fetched.is_set():
            await wait_for(self._fetched, WAIT_SECONDS)
            self._fetched.set()  # nobody else is to wait for a slow network
        try:
            result = await self.run(work)
        except NoModel as error:
            self.warn(error)
            return None
        except Exception:  # the message is still answered
            log.exception("The embedding model failed on a text")
            return None
        self._has_warned = False
        return result

    def warn(self, error: NoModel) -> None:
        """Logs that the model is unavailable, once until it works again."""
        if not self._has_warned:
            self._has_warned = True
            log.warning("%s", unavailable_warning(self.name, error))

    async def fetch(self) -> None:
        """Downloads the model if it is missing, and retries until that succeeds."""
        if embedding_model.is_folder(self.name) or embedding_model.find(self.name):
            return
        log.info("Fetching the embedding model %s into %s", self.name, embedding_model.cache_folder())
        self._fetched.clear()
        self._has_warned = True  # a failed download logs its own warning
        for delay in retry_delays():
            try:
                await download(self.name)
            except NoModel as error:
                if delay == RETRY_SECONDS:
                    log.warning("%s The bot keeps trying too.", unavailable_warning(self.name, error))
            else:
                self._has_warned = False
                log.info("The embedding model %s is ready", self.name)
                return
            finally:
                self._fetched.set()
            await asyncio.sleep(delay)


def retry_delays() -> Iterator[float]:
    delay = RETRY_SECONDS
    while True:
        yield delay
        delay = min(delay * 2, MAX_RETRY_SECONDS)


async def download(name: str) -> None:
    """Downloads a model and checks that it loads. On a terminal, the worker draws a progress bar."""
    worker = Worker()
    try:
        await _run_with_timeout(DOWNLOAD_SECONDS, worker, partial(embedding_model.fetch, name))
    finally:
        worker.stop()


async def _run_with_timeout(seconds: float, worker: Worker, work: Callable[[], T]) -> T:
    try:
        async with asyncio.timeout(seconds):
            return await worker.run(work)
    except (TimeoutError, WorkerLost, OSError) as error:
        worker.stop()
        raise NoModel(str(error) or "its worker did not answer") from None


def features_lost_without(name: str) -> str:
    """Says what does not work without this model."""
    if name == DEFAULT_MODEL:
        return "chat follows only the exact forms in the manual, and notes are found by their words alone"
    return "notes are found by their words alone"


def unavailable_warning(name: str, error: NoModel) -> str:
    """Words the warning that a model cannot be used, with the remedy."""
    remedy = (
        "Check DAYKEEPER_EMBEDDING_MODEL" if embedding_model.is_folder(name) else "Run `daykeeper download`"
    )
    return (
        f"The embedding model {name} cannot be used ({error}). Without it, "
        f"{features_lost_without(name)}. {remedy}."
    )
