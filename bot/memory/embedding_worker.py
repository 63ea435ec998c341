"""An embedding model as the bot sees it: a worker with a limit on every wait, and the model's download."""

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
        self._turn = asyncio.Lock()  # so that no time limit counts the wait for other callers
        self._fetched = asyncio.Event()  # clear while a download is worth waiting for
        self._fetched.set()
        self._has_warned = False

    async def run(self, work: Callable[[], T], seconds: float = 0) -> T:
        """Raises `NoModel`. No failure is remembered, so a model that is mended meanwhile is used at once."""
        async with self._turn:
            if self.worker.pid is None:
                if self.name == DEFAULT_MODEL and not embedding_model.find(self.name):
                    raise NoModel(f"it is not in {embedding_model.cache_folder()}")
                seconds += START_SECONDS
            return await _within(seconds + ANSWER_SECONDS, self.worker, work)

    async def answer(self, work: Callable[[], T]) -> T | None:
        """For a member who is waiting. None where the model cannot be had."""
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
        if not self._has_warned:
            self._has_warned = True
            log.warning("%s", missing(self.name, error))

    async def fetch(self) -> None:
        """Ends when the model is there."""
        if embedding_model.is_folder(self.name) or embedding_model.find(self.name):
            return
        log.info("Fetching the embedding model %s into %s", self.name, embedding_model.cache_folder())
        self._fetched.clear()
        self._has_warned = True  # the download speaks for itself
        for pause in pauses():
            try:
                await download(self.name)
            except NoModel as error:
                if pause == RETRY_SECONDS:
                    log.warning("%s The bot keeps trying too.", missing(self.name, error))
            else:
                self._has_warned = False
                log.info("The embedding model %s is ready", self.name)
                return
            finally:
                self._fetched.set()
            await asyncio.sleep(pause)


def pauses() -> Iterator[float]:
    pause = RETRY_SECONDS
    while True:
        yield pause
        pause = min(pause * 2, MAX_RETRY_SECONDS)


async def download(name: str) -> None:
    """Makes sure that a model loads. Its worker draws a progress bar where standard error is a terminal."""
    worker = Worker()
    try:
        await _within(DOWNLOAD_SECONDS, worker, partial(embedding_model.fetch, name))
    finally:
        worker.stop()


async def _within(seconds: float, worker: Worker, work: Callable[[], T]) -> T:
    try:
        async with asyncio.timeout(seconds):
            return await worker.run(work)
    except (TimeoutError, WorkerLost, OSError) as error:
        worker.stop()
        raise NoModel(str(error) or "its worker did not answer") from None


def lost_without(name: str) -> str:
    if name == DEFAULT_MODEL:
        return "chat follows only the exact forms in the manual, and notes are found by their words alone"
    return "notes are found by their words alone"


def missing(name: str, error: NoModel) -> str:
    remedy = (
        "Check DAYKEEPER_EMBEDDING_MODEL" if embedding_model.is_folder(name) else "Run `daykeeper download`"
    )
    return f"The embedding model {name} cannot be used ({error}). Without it, {lost_without(name)}. {remedy}."
