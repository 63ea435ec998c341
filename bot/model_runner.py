"""Takes saved tasks to the model and saves what comes back. Whatever goes wrong, the rules' answer stands."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable

from bot import metrics
from bot.app import App
from bot.formats.model_answers import Written
from bot.model import Model, NoAnswer
from bot.services.flows import consulting
from bot.tasks import RESTART_SECONDS
from domain.chat.severity import is_unkind
from storage import model_tasks
from storage.errors import SaveFailed
from storage.model_tasks import REPLY, SCORE, Task
from storage.peers import Share
from storage.session import Session, Signal

log = logging.getLogger(__name__)

# A reply that would have to wait longer for its turn is given by the rules instead.
WAITS_SECONDS = 1.5
TYPING_AFTER_SECONDS, TYPING_LASTS_SECONDS = 0.5, 8


class ModelRunner:
    """Also runs without a model, to finish what an earlier process left waiting for one."""

    def __init__(self, app: App, show_typing: Callable[[int], Awaitable[None]]) -> None:
        self._app = app
        self._model = Model(app.settings)
        self._show_typing = show_typing
        self._slots = asyncio.Semaphore(app.settings.llm_concurrency)
        self._wake = app.db.signals[Signal.MODEL]
        self._busy: set[tuple[int, str]] = set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            while True:
                self._wake.clear()
                busy = set(self._busy)  # before reading, as in the outbox worker
                replies, scores = await self._app.db.read(_waiting, self._app.db.peers.share)
                # Scores leave a slot free for somebody who is waiting for a reply.
                room = max(1, self._app.settings.llm_concurrency - 1) - sum(kind == SCORE for _, kind in busy)
                free = [[task for task in tasks if task[:2] not in busy] for tasks in (replies, scores)]
                for task in free[0] + free[1][:room]:
                    self._busy.add(task[:2])
                    group.create_task(self._work(task))
                await self._wake.wait()

    async def _work(self, task: Task) -> None:
        app = self._app
        try:
            judged = None
            try:
                judged = await self._answer_to(task)
            except SaveFailed:
                raise
            except Exception:
                log.exception("A question for the model could not be put")
            metrics.MODEL_CALLS.labels(task.kind, "used" if judged is not None else "fell back").inc()
            await app.db.transact(
                task.member_id, lambda db: consulting.finish(app.call(db, task.member_id), task, judged)
            )
        except SaveFailed:
            await asyncio.sleep(RESTART_SECONDS)
        except Exception:
            log.exception("A task for the model could not be finished, and is dropped")
            with contextlib.suppress(SaveFailed):
                await app.db.transact(task.member_id, model_tasks.take, task)
        finally:
            self._busy.discard(task[:2])
            self._wake.set()

    async def _answer_to(self, task: Task) -> Written | int | None:
        app = self._app
        try:
            await asyncio.wait_for(self._slots.acquire(), WAITS_SECONDS if task.kind == REPLY else None)
        except TimeoutError:
            return None
        typing = asyncio.create_task(self._keep_typing(consulting.channel_of(task)))
        try:
            prompt = await app.db.transact(
                task.member_id, lambda db: consulting.begin(app.call(db, task.member_id), task)
            )
            # Judged here, and not in a unit, because a long text takes milliseconds.
            usable = consulting.judged(task, prompt, await self._model.ask(prompt)) if prompt else None
            read = await app.embedder.classify([usable.reply]) if isinstance(usable, Written) else None
            return None if read and is_unkind(read[0]) else usable
        except NoAnswer as why:
            log.warning("The rules stand in for the model, because %s", why)
            return None
        finally:
            typing.cancel()
            self._slots.release()

    async def _keep_typing(self, channel_id: int | None) -> None:
        await asyncio.sleep(TYPING_AFTER_SECONDS)
        while channel_id:
            await asyncio.shield(self._show_typing(channel_id))
            await asyncio.sleep(TYPING_LASTS_SECONDS)


def _waiting(db: Session, share: Share) -> tuple[list[Task], list[Task]]:
    return model_tasks.waiting(db, REPLY, 256, share), model_tasks.waiting(db, SCORE, 64, share)
