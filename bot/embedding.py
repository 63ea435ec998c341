"""Keeps the search index complete in the background and, with the `semantic` extra, embeds text."""

import asyncio
import contextlib
import importlib.util
import logging
import time
from concurrent.futures import BrokenExecutor

from bot import embedding_model
from bot.embedding_model import DEFAULT_MODEL, NoModel
from bot.tasks import wait_for
from bot.worker import Worker
from storage.database import Database
from storage.memory import embeddings, index
from storage.session import Session, Signal

log = logging.getLogger(__name__)

BATCH = 16  # a query waits for at most one
QUERY_SECONDS = 1.0
# A search waits this long for a post that is being embedded, but not for a backlog that has lasted.
POST_SECONDS, BACKLOG_SECONDS = 1.0, 10.0
RETRY_SECONDS = 3_600


class Embedder:
    """The model is loaded once there is a memory, and only by `keep_embedding`."""

    def __init__(self, db: Database, setting: str | None) -> None:
        self.worker = Worker(stays=True)
        self._db = db
        self._chosen = bool(setting)
        self._model = setting or DEFAULT_MODEL
        self.ready = False
        self._has_had_its_way = False
        self._wake = db.signals[Signal.SEARCH]
        self._caught_up = asyncio.Event()
        self._busy_since = float("-inf")

    async def vector_of(self, text: str) -> list[float] | None:
        """None wherever a search must do with words alone."""
        if time.monotonic() - self._busy_since < BACKLOG_SECONDS:
            await wait_for(self._caught_up, POST_SECONDS)
        if self.ready and text.strip():
            with contextlib.suppress(TimeoutError, NoModel, BrokenExecutor):
                async with asyncio.timeout(QUERY_SECONDS):
                    return await self.worker.run(embedding_model.embed_query, self._model, text)
        return None

    async def keep_indexing(self) -> None:
        """Indexes what a large post left over, or everything where the index is missing or outdated."""
        changed = self._db.signals[Signal.INDEX]
        while True:
            changed.clear()
            while members := await self._db.read(index.behind, self._db.peers.share):
                for member_id in members:
                    await self._db.transact_patiently(member_id, index.catch_up, member_id)
            self._wake.set()
            await changed.wait()

    async def keep_embedding(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            try:
                if await self._db.read(embeddings.any_memories) and self._is_wanted():
                    await self.catch_up()
            except (NoModel, BrokenExecutor) as error:
                log.warning(
                    "Search goes by words alone: the model %s cannot be used (%s)", self._model, error
                )
                self.ready = False
                self.worker.stop()
                await asyncio.sleep(RETRY_SECONDS)
                self._wake.set()
            except Exception:
                self._wake.set()  # for when the loop is started again
                raise

    async def catch_up(self) -> None:
        """Embeds every memory that has no vector by this model. Members take turns."""
        self._busy_since = time.monotonic()
        self._caught_up.clear()
        try:
            if not self.ready:
                await self.worker.run(embedding_model.load, self._model)
            while members := await self._behind():
                for member_id in members:
                    await self._embed_some(member_id)
        finally:
            self._caught_up.set()

    def _is_wanted(self) -> bool:
        if self._model.lower() == "off":
            return False
        installed = importlib.util.find_spec("fastembed") is not None
        if self._chosen and not installed:
            self._chosen = False  # said once
            log.warning("DAYKEEPER_EMBEDDING_MODEL needs the `semantic` extra; search goes by words alone")
        return installed

    async def _behind(self) -> list[int]:
        while not await self._db.read(embeddings.are_by, self._model):
            # Processes with different models would otherwise clear each other's vectors without end.
            if self._has_had_its_way and len(self._db.peers.living) > 1:
                if self.ready:
                    log.warning(
                        "Another process has another embedding model; search here goes by words alone"
                    )
                self.ready = False
                return []
            await self._db.transact_patiently(None, embeddings.change_model, self._model)
        self.ready = self._has_had_its_way = True
        return await self._db.read(embeddings.behind, self._db.peers.share)

    async def _embed_some(self, member_id: int) -> None:
        wanted = await self._db.read(embeddings.wanted, member_id, BATCH)
        vectors = await self.worker.run(embedding_model.embed_memories, self._model, [w.text for w in wanted])

        def save(db: Session) -> None:
            if embeddings.are_by(db, self._model):
                embeddings.save(db, member_id, wanted, vectors)

        await self._db.transact_patiently(member_id, save)
