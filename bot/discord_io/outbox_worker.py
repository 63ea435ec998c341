"""Delivers the outbox.

Each message is shown once. Those to one destination keep their order, and no destination waits for another.
"""

import asyncio
import contextlib
import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import discord

from bot.core import metrics
from bot.core.app import App
from bot.core.logs import describe_error
from bot.core.loops import RESTART_SECONDS, retry_until_saved, wait_for
from bot.core.messages import SECRET, Message, from_json
from bot.discord_io.api import ARCHIVED_THREAD, UNKNOWN_MESSAGE, DiscordApi, Outcome, banned_for, outcome_of
from bot.discord_io.callbacks import callbacks_for
from bot.discord_io.payload import prepare
from domain.time import MINUTE, SECOND, local
from storage import members, outbox
from storage.errors import SaveFailed, Unreachable
from storage.outbox import Delivered, Lane, OutboxMessage
from storage.session import Session, Signal
from storage.writer import Priority

log = logging.getLogger(__name__)

REPLIES_AT_ONCE = 64
POSTS_AT_ONCE = 16
PARKED_FOR = 10 * MINUTE
MAX_SLEEP = MINUTE
CLOCK_SKEW = 5 * MINUTE
# Stays under Discord's 50 requests a second even where each message needs two.
SECONDS_APART = 0.045


class _Due(NamedTuple):
    replies: list[OutboxMessage]
    posts: list[OutboxMessage]
    next_retry_at: int | None


class NoLongerHeld(Unreachable):
    """The message was erased, or taken over while this process stood still. It is left as it is."""


class MessageSender:
    """Shows one message once, whatever became of earlier attempts."""

    def __init__(self, app: App, api: DiscordApi) -> None:
        self._app = app
        self._api = api
        self._pacing_lock = asyncio.Lock()
        self.secrets: dict[str, str] = {}  # by message id; they are never saved

    async def send(self, queued: OutboxMessage) -> Delivered | None:
        if queued.route == outbox.REPLY:
            await self._reply(queued, from_json(queued.body))
            return None
        if queued.route == outbox.ANSWER:
            return await self._answer(queued, from_json(queued.body))
        async with self._pacing_lock:
            await asyncio.sleep(SECONDS_APART * self._app.db.peers.share.of)  # the limit is for all together
        sent = await self._post(queued, message := from_json(queued.body))
        # Afterwards, because a new message opens an archived thread, and an edit cannot.
        if message.supersedes and (old := await self._app.db.read(callbacks_for(queued).superseded, queued)):
            with contextlib.suppress(discord.HTTPException):  # the use cases refuse a press on them anyway
                await self._api.remove_buttons(old)
        return sent

    async def _reply(self, queued: OutboxMessage, message: Message) -> None:
        """Answers an interaction, with its secret filled in if it has one."""
        if fallback := message.without_secret:
            if secret := self.secrets.get(queued.id):
                message = replace(message, body=message.body.replace(SECRET, secret))
            elif await self._api.was_answered(queued.token):
                return  # shown just before a restart; an edit would take the secret away again
            else:
                message = fallback
        await self._api.reply(queued.token, await prepare(message, self._app.chart_worker))

    async def _answer(self, queued: OutboxMessage, message: Message) -> Delivered | None:
        """Answers a chat message. A private part goes by DM, or to the channel if that fails."""
        if (private := message.by_dm) and queued.member_id:
            try:
                channel_id = await self._api.open_dm(queued.member_id)
                await self._send_once(queued, channel_id, private, nonce=f"d{queued.id}")
            except discord.HTTPException:  # it is too urgent to wait for
                message = replace(private, answers=message.answers, quote=message.quote)
        return await self._send_once(queued, queued.target, message)

    async def _post(self, queued: OutboxMessage, message: Message) -> Delivered | None:
        """Sends an unprompted message, or edits the earlier one in its slot."""
        db = self._app.db
        earlier = await db.read(outbox.delivered, queued.member_id, queued.destination, queued.slot)
        if queued.slot and earlier:
            payload = await prepare(message, self._app.chart_worker)
            await self._check_still_held(queued)
            try:
                with _ignoring_deleted_message():  # the member does not want it, so it is not sent again
                    await self._api.edit(earlier, payload)
                return earlier
            except discord.HTTPException as error:
                if error.code != ARCHIVED_THREAD:  # which a new message opens, and an edit cannot
                    raise

        newest = await db.read(outbox.delivered, queued.member_id, queued.destination)
        channel_id = newest.channel_id if newest else await self._channel_of(queued)
        return await self._send_once(queued, channel_id, message)

    async def _send_once(
        self, queued: OutboxMessage, channel_id: int, message: Message, nonce: str = ""
    ) -> Delivered | None:
        payload = await prepare(message, self._app.chart_worker)
        # Discord honours a nonce only for "a few minutes", so history is asked first, and the nonce
        # covers a message that is still on its way.
        if queued.first_tried_at:
            tried = discord.utils.time_snowflake(local(queued.first_tried_at - CLOCK_SKEW, "UTC"))
            newest = await self._app.db.read(callbacks_for(queued).newest, queued)
            after = max(message.answers or tried, newest.message_id if newest else 0)
            if found := await self._api.find(channel_id, after, payload):
                return found
        await self._check_still_held(queued)
        with _ignoring_deleted_message():  # the nonce named one that arrived and was deleted since
            return await self._api.send(channel_id, payload, nonce or queued.id)
        return None

    async def _check_still_held(self, queued: OutboxMessage) -> None:
        """Runs just before the request, because pacing and drawing may have taken long."""
        if not await self._app.db.read(outbox.is_held, queued.id):
            raise NoLongerHeld

    async def _channel_of(self, queued: OutboxMessage) -> int:
        if queued.route == outbox.OWNER:
            return await self._api.open_dm_with_owner()
        return await self._api.open_dm(queued.target) if queued.route == outbox.DM else queued.target


@contextlib.contextmanager
def _ignoring_deleted_message() -> Iterator[None]:
    try:
        yield
    except discord.NotFound as error:
        if error.code != UNKNOWN_MESSAGE:
            raise


class OutboxWorker:
    """Picks the messages that are due, has the sender show them, and saves each outcome."""

    def __init__(self, app: App, sender: MessageSender) -> None:
        self._app = app
        self._sender = sender
        self._wake = app.db.signals[Signal.OUTBOX]
        self._sending: dict[str, asyncio.Task[None]] = {}  # by destination
        self._banned_until = 0  # each post that is tried before then would count towards the next ban

    async def run(self) -> None:
        db = self._app.db
        # On SQLite the last process had this one's number.
        await db.transact(None, outbox.take_over, self._app.clock.real(), db.peers.me)
        while True:
            self._wake.clear()
            # Noted before reading: a message that finishes meanwhile is still in the snapshot.
            busy = set(self._sending)
            replying = sum(destination.startswith(outbox.AWAITED) for destination in busy)
            real = self._app.clock.real()
            room_for_posts = 0 if real < self._banned_until else POSTS_AT_ONCE - (len(busy) - replying)
            replies, posts, retry_at = await db.read(_due_messages, real, room_for_posts > 0)
            self._start(replies, busy, REPLIES_AT_ONCE - replying)
            self._start(posts, busy, room_for_posts)
            wake_at = min(at for at in (retry_at or 0, self._banned_until, real + MAX_SLEEP) if at > real)
            await wait_for(self._wake, (wake_at - self._app.clock.real()) / SECOND)

    async def take_over_from_peers(self) -> None:
        """Takes over the messages of processes that have ended, an operator's command among them."""
        db, changed = self._app.db, self._app.db.signals[Signal.PEERS]
        while True:
            changed.clear()
            if await db.read(outbox.dead_holders):
                await db.transact(None, outbox.take_over, self._app.clock.real())
                self._wake.set()
            await wait_for(changed, MAX_SLEEP / SECOND)

    async def until_idle(self, seconds: float) -> None:
        """Returns when nothing can be sent for now, or after that long."""
        deadline = self._app.clock.real() + seconds * SECOND
        with contextlib.suppress(Unreachable):
            while (now := self._app.clock.real()) < deadline:
                replies, posts, _ = await self._app.db.read(_due_messages, now, now >= self._banned_until)
                if not (replies or posts or self._sending):
                    return
                await asyncio.sleep(0.01)

    async def abandon(self) -> None:
        """Cancels the deliveries under way. The next start settles them, as after a kill."""
        for task in self._sending.values():
            task.cancel()
        await asyncio.gather(*self._sending.values(), return_exceptions=True)

    def _start(self, due: list[OutboxMessage], busy: set[str], room: int) -> None:
        for queued in [each for each in due if each.destination not in busy][:room]:
            self._sending[queued.destination] = asyncio.create_task(self._deliver(queued))

    async def _deliver(self, queued: OutboxMessage) -> None:
        try:
            real = self._app.clock.real()
            # What somebody is waiting for does not wait for a claim to be saved.
            if queued.route in outbox.AWAITED or await self._app.db.transact(
                queued.member_id, outbox.claim, queued, real, priority=Priority.BACKGROUND
            ):
                await self._record(queued, *await self._attempt(queued))
        except SaveFailed:
            await asyncio.sleep(RESTART_SECONDS)
        except Exception:
            log.exception("A delivery could not be recorded")
            await asyncio.sleep(RESTART_SECONDS)
        finally:
            del self._sending[queued.destination]
            self._wake.set()

    async def _attempt(self, queued: OutboxMessage) -> tuple[Outcome, Delivered | None]:
        clock = self._app.clock
        if queued.stale_at <= (clock.real() if queued.route == outbox.REPLY else clock.now()):
            return Outcome.STALE, None
        if queued.subject != "" and await self._app.db.read(callbacks_for(queued).is_paused, queued):
            return Outcome.PARKED, None
        try:
            return Outcome.DELIVERED, await self._sender.send(queued)
        except Unreachable:
            return Outcome.RETRY, None
        except Exception as error:
            outcome = outcome_of(error)
            log.warning(
                "A %s message was not delivered (%s): %s", queued.route, describe_error(error), outcome
            )
            if queued.route not in outbox.AWAITED and (ban := banned_for(error)):
                self._banned_until = clock.real() + ban
                log.warning("Discord has banned this address; messages wait for %s s", ban // SECOND)
            return outcome, None

    async def _record(self, queued: OutboxMessage, outcome: Outcome, sent: Delivered | None) -> None:
        metrics.DELIVERIES.labels(outcome).inc()
        # Interactive work cuts a batch of background work short, which a post is not worth.
        priority = Priority.INTERACTIVE if queued.route in outbox.AWAITED else Priority.BACKGROUND
        transact = partial(self._app.db.transact, priority=priority)
        # Giving up here would send the message again and again while the disk is full.
        await retry_until_saved(
            lambda: transact(queued.member_id, self._settle, queued, outcome, sent), unless=lambda: False
        )

    def _settle(self, db: Session, queued: OutboxMessage, outcome: Outcome, sent: Delivered | None) -> None:
        """Removes the message or sets its retry, and tells its feature."""
        clock, callbacks = self._app.clock, callbacks_for(queued)
        if outcome is Outcome.UNREACHABLE and callbacks.can_be_redirected(db, queued):
            outcome = Outcome.PARKED
        if outcome is Outcome.RETRY:
            delay = min(5 * MINUTE, SECOND << min(queued.attempts, 9))
            outbox.retry(db, queued.id, clock.real(), clock.real() + delay)
        elif outcome is Outcome.PARKED and queued.route != outbox.ANSWER:  # a late answer is of no use
            outbox.retry(db, queued.id, clock.real(), clock.real() + PARKED_FOR)
        else:
            if outbox.remove(db, queued.id) and sent and queued.member_id:
                outbox.note_delivered(db, queued, sent, clock.now())
            if queued.route == outbox.REPLY:
                self._sender.secrets.pop(queued.id, None)
        if sent:
            callbacks.delivered(db, queued, sent)
        elif outcome in (Outcome.UNREACHABLE, Outcome.PARKED, Outcome.REFUSED):
            callbacks.failed(db, clock.now(), queued, channel_gone=outcome is Outcome.UNREACHABLE)
        _mark_if_unreachable(db, queued, outcome)


def _mark_if_unreachable(db: Session, queued: OutboxMessage, outcome: Outcome) -> None:
    if queued.member_id and queued.route not in outbox.AWAITED:
        if outcome in (Outcome.PARKED, Outcome.UNREACHABLE):
            members.set_unreachable(db, queued.member_id, True)
        if outcome is Outcome.UNREACHABLE:
            outbox.remove_all(db, queued.member_id, queued.destination)


def _due_messages(db: Session, real: int, with_posts: bool) -> _Due:
    posts: list[OutboxMessage] = []
    for lane in (Lane.POSTS, Lane.EDITS) if with_posts else ():
        posts += outbox.ready(db, real, 2 * POSTS_AT_ONCE - len(posts), lane)
    replies = outbox.ready(db, real, 2 * REPLIES_AT_ONCE, Lane.REPLIES)
    return _Due(replies, posts, outbox.next_retry_at(db, real))
