"""Takes saved tasks to the language model and saves its answers. On any failure the rules' answer stands."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.chat import model_replies
from bot.chat.message import classify
from bot.core import metrics
from bot.core.app import App
from bot.core.context import Context
from bot.core.language_model import LanguageModel, NoAnswer, Prompt
from bot.core.loops import RESTART_SECONDS
from bot.focus import days, scoring
from bot.focus import views as focus_views
from bot.focus.scoring import refold
from bot.memory.embedder import embedder_of
from bot.mood.feelings import Feelings
from bot.voice import prompts
from bot.voice.prompts import Written, fact_in, invents_figures, oversteps, reply_in, score_in
from domain import voice
from domain.chat.severity import is_unkind
from domain.chat.turns import PRIVATE
from domain.focus.days import LIVE_FOR
from domain.time import DAY, MINUTE, local
from storage import chat
from storage.chat import REPLY, SCORE, ModelTask
from storage.errors import SaveFailed
from storage.peers import Share
from storage.session import Session, Signal

MAX_ATTEMPTS = 2  # a prompt that kills the process must not do so for ever
TURNS_SHOWN = 8


log = logging.getLogger(__name__)

# A reply that would have to wait longer for its turn is given by the rules instead.
WAITS_SECONDS = 1.5
TYPING_AFTER_SECONDS, TYPING_LASTS_SECONDS = 0.5, 8


# -- The units before and after a call to the model. The second checks again what the first relied on.


def channel_of(task: ModelTask) -> int | None:
    return model_replies.of(task).address.channel_id if task.kind == REPLY else None


def begin(ctx: Context, task: ModelTask) -> Prompt | None:
    """Counts the call against the budgets. None where it is not to be made."""
    terms = ctx.installation.model
    if not chat.count_attempt(ctx.db, task) or terms is None or not ctx.member.uses_model:
        return None
    if task.kind == REPLY and not terms.may_chat(ctx.member):  # the host changed while it waited
        return None
    own, everyones = chat.calls_on(ctx.db, ctx.user_id, ctx.now // DAY)
    spent = own >= terms.member_daily_calls or everyones >= terms.daily_calls
    stale = ctx.now - task.created_at > (terms.patience if task.kind == REPLY else LIVE_FOR)
    if spent or stale or task.attempts >= MAX_ATTEMPTS:
        return None
    prompt = _reply_prompt(ctx, task) if task.kind == REPLY else scoring.prompt_for(ctx, task)
    if prompt:
        chat.count_call(ctx.db, ctx.user_id, ctx.now // DAY)
    return prompt


def judged(task: ModelTask, prompt: Prompt, written: str) -> Written | int | None:
    """What can be used of the model's answer."""
    if task.kind != REPLY:
        return score_in(written)
    pending = model_replies.of(task)
    reply = reply_in(written, pending.most_words)
    if (
        reply is None
        or oversteps(reply)
        or (pending.facts and invents_figures(reply, prompt.messages[0]["content"]))
    ):
        return None
    return Written(reply, fact_in(written, pending.said))


def finish(ctx: Context, task: ModelTask, usable: Written | int | None) -> None:
    if task.kind == REPLY:
        model_replies.finish(ctx, task, *(usable if isinstance(usable, Written) else (None,)))
    elif (
        chat.take_task(ctx.db, task)
        and isinstance(usable, int)
        and (day := scoring.save_score(ctx, task, usable))
    ):
        days.update_card(ctx, refold(ctx, day))


def _reply_prompt(ctx: Context, task: ModelTask) -> Prompt | None:
    pending, turn = model_replies.of(task), model_replies.turn_of(ctx, task)
    conversation = chat.conversation(ctx.db, ctx.user_id)
    if turn is None or turn.delivery is None or conversation is None:
        return None
    # The voice of the moment when they wrote, which in a channel says nothing of their DMs.
    speaker = replace(
        Feelings(ctx).speaker(""),
        delivery=turn.delivery,
        serious=turn.delivery == voice.SERIOUS,
        plain=turn.delivery == voice.PLAIN,
        welcome=pending.welcome,
        may_remark=pending.may_remark,
    )
    public = turn.channel_id != PRIVATE
    earlier = chat.context(
        ctx.db, ctx.user_id, turn.channel_id, conversation.context_since, turn.at, TURNS_SHOWN
    )
    data = {} if public else _personal(ctx, pending.facts)
    if told := [] if public else model_replies.for_the_prompt(ctx, turn, pending.said):
        data["things_they_told_you"] = told
    return prompts.chat(
        speaker, data, model_replies.without_memories(ctx, earlier), pending.said, public=public
    )


def _personal(ctx: Context, facts: str) -> dict[str, object]:
    member = ctx.member
    data: dict[str, object] = {
        "local_time": f"{local(ctx.now, member.zone):%A %H:%M}",
        "nickname": member.nickname,
    }
    if not member.just_talk:
        report = focus_views.up_to_the_minute(ctx, days.today(ctx))
        data["true_answer_to_their_question"] = facts
        data["today"] = {
            "meter_0_to_100": report.day.meter,
            "focused_minutes": report.day.focused_minutes,
            "goal_minutes": report.day.goal_minutes,
            "latest_scores_1_to_10": [step.interval.score for step in report.scored[-4:]],
            "top_apps": [
                {"name": u.label, "category": u.category, "minutes": u.time // MINUTE}
                for u in report.uses[:5]
            ],
        }
    return {name: value for name, value in data.items() if value}


# -- Takes saved tasks to the model and saves what comes back. Whatever goes wrong, the rules' answer stands.


class ModelRunner:
    """Also runs without a model, to finish what an earlier process left waiting for one."""

    def __init__(self, app: App, show_typing: Callable[[int], Awaitable[None]]) -> None:
        self._app = app
        self._model = LanguageModel(app.settings)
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

    async def _work(self, task: ModelTask) -> None:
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
                task.member_id, lambda db: finish(app.context(db, task.member_id), task, judged)
            )
        except SaveFailed:
            await asyncio.sleep(RESTART_SECONDS)
        except Exception:
            log.exception("A task for the model could not be finished, and is dropped")
            with contextlib.suppress(SaveFailed):
                await app.db.transact(task.member_id, chat.take_task, task)
        finally:
            self._busy.discard(task[:2])
            self._wake.set()

    async def _answer_to(self, task: ModelTask) -> Written | int | None:
        app = self._app
        try:
            await asyncio.wait_for(self._slots.acquire(), WAITS_SECONDS if task.kind == REPLY else None)
        except TimeoutError:
            return None
        typing = asyncio.create_task(self._keep_typing(channel_of(task)))
        try:
            prompt = await app.db.transact(
                task.member_id, lambda db: begin(app.context(db, task.member_id), task)
            )
            # Judged here, and not in a unit, because a long text takes milliseconds.
            usable = judged(task, prompt, await self._model.ask(prompt)) if prompt else None
            read = await classify(embedder_of(app), [usable.reply]) if isinstance(usable, Written) else None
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


def _waiting(db: Session, share: Share) -> tuple[list[ModelTask], list[ModelTask]]:
    return chat.waiting_tasks(db, REPLY, 256, share), chat.waiting_tasks(db, SCORE, 64, share)
