"""Delivers the outbox: in order for each destination, and no destination waits for another."""

import asyncio
import contextlib
import logging
from functools import partial

from bot import metrics
from bot.app import App
from bot.delivery.outcomes import Outcome, banned_for, outcome_of
from bot.delivery.sending import Sender
from bot.discord_io.callbacks import callbacks_for
from bot.logs import describe
from bot.tasks import RESTART_SECONDS, until_done, wait_for
from domain.time import MINUTE, SECOND
from storage import members, outbox
from storage.errors import SaveFailed, Unreachable
from storage.outbox import Delivered, Lane, Letter
from storage.session import Session, Signal
from storage.writer import Priority

log = logging.getLogger(__name__)

REPLIES_AT_ONCE = 64
POSTS_AT_ONCE = 16
PARKED_FOR = 10 * MINUTE
MAX_SLEEP = MINUTE

_Waiting = tuple[list[Letter], list[Letter], int | None]  # replies, posts, and when the next retry is due


class Relay:
    """Picks the messages that are due, has the sender show them, and saves each outcome."""

    def __init__(self, app: App, sender: Sender) -> None:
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
            replies, posts, retry_at = await db.read(_waiting, real, room_for_posts > 0)
            self._start(replies, busy, REPLIES_AT_ONCE - replying)
            self._start(posts, busy, room_for_posts)
            wake_at = min(at for at in (retry_at or 0, self._banned_until, real + MAX_SLEEP) if at > real)
            await wait_for(self._wake, (wake_at - self._app.clock.real()) / SECOND)

    async def stand_in_for_the_dead(self) -> None:
        """Takes over their messages. It also looks now and then, for those of an operator's command."""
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
                replies, posts, _ = await self._app.db.read(_waiting, now, now >= self._banned_until)
                if not (replies or posts or self._sending):
                    return
                await asyncio.sleep(0.01)

    async def abandon(self) -> None:
        """What is cut short here is settled by the next start, as after a kill."""
        for task in self._sending.values():
            task.cancel()
        await asyncio.gather(*self._sending.values(), return_exceptions=True)

    def _start(self, letters: list[Letter], busy: set[str], room: int) -> None:
        for letter in [letter for letter in letters if letter.destination not in busy][:room]:
            self._sending[letter.destination] = asyncio.create_task(self._deliver(letter))

    async def _deliver(self, letter: Letter) -> None:
        try:
            real = self._app.clock.real()
            # What somebody is waiting for does not wait for a claim to be saved.
            if letter.way in outbox.AWAITED or await self._app.db.transact(
                letter.member_id, outbox.claim, letter, real, priority=Priority.BACKGROUND
            ):
                await self._record(letter, *await self._attempt(letter))
        except SaveFailed:
            await asyncio.sleep(RESTART_SECONDS)
        except Exception:
            log.exception("A delivery could not be recorded")
            await asyncio.sleep(RESTART_SECONDS)
        finally:
            del self._sending[letter.destination]
            self._wake.set()

    async def _attempt(self, letter: Letter) -> tuple[Outcome, Delivered | None]:
        clock = self._app.clock
        if letter.stale_at <= (clock.real() if letter.way == outbox.REPLY else clock.now()):
            return Outcome.STALE, None
        if await self._is_paused(letter):
            return Outcome.PARKED, None
        try:
            return Outcome.DELIVERED, await self._sender.send(letter)
        except Unreachable:
            return Outcome.RETRY, None
        except Exception as error:
            outcome = outcome_of(error)
            log.warning("A %s message was not delivered (%s): %s", letter.way, describe(error), outcome)
            if letter.way not in outbox.AWAITED and (ban := banned_for(error)):
                self._banned_until = clock.real() + ban
                log.warning("Discord has banned this address; messages wait for %s s", ban // SECOND)
            return outcome, None

    async def _is_paused(self, letter: Letter) -> bool:
        return letter.subject != "" and await self._app.db.read(callbacks_for(letter).is_paused, letter)

    async def _record(self, letter: Letter, outcome: Outcome, sent: Delivered | None) -> None:
        metrics.DELIVERIES.labels(outcome).inc()
        db = self._app.db
        # Whatever goes first cuts a batch of background work short, and a post can wait its turn.
        transact = partial(
            db.transact,
            priority=Priority.INTERACTIVE if letter.way in outbox.AWAITED else Priority.BACKGROUND,
        )
        # Giving up here would send the message again and again while the disk is full.
        await until_done(
            lambda: transact(letter.member_id, self._settle, letter, outcome, sent), unless=lambda: False
        )

    def _settle(self, db: Session, letter: Letter, outcome: Outcome, sent: Delivered | None) -> None:
        clock, callbacks = self._app.clock, callbacks_for(letter)
        if outcome is Outcome.UNREACHABLE and callbacks.can_be_redirected(db, letter):
            outcome = Outcome.PARKED
        if outcome is Outcome.RETRY:
            outbox.retry(
                db, letter.id, clock.real(), clock.real() + min(5 * MINUTE, SECOND << min(letter.attempts, 9))
            )
        elif outcome is Outcome.PARKED and letter.way != outbox.ANSWER:  # by then the talk has moved on
            outbox.retry(db, letter.id, clock.real(), clock.real() + PARKED_FOR)
        else:
            if outbox.remove(db, letter.id) and sent and letter.member_id:
                outbox.note_delivered(db, letter, sent, clock.now())
            if letter.way == outbox.REPLY:
                self._sender.secrets.pop(letter.id, None)
        if sent:
            callbacks.delivered(db, letter, sent)
        elif outcome in (Outcome.UNREACHABLE, Outcome.PARKED, Outcome.REFUSED):
            callbacks.failed(db, clock.now(), letter, channel_gone=outcome is Outcome.UNREACHABLE)
        _note_if_unreachable(db, letter, outcome)


def _note_if_unreachable(db: Session, letter: Letter, outcome: Outcome) -> None:
    if letter.member_id and letter.way not in outbox.AWAITED:
        if outcome in (Outcome.PARKED, Outcome.UNREACHABLE):
            members.set_unreachable(db, letter.member_id, True)
        if outcome is Outcome.UNREACHABLE:
            outbox.remove_all(db, letter.member_id, letter.destination)


def _waiting(db: Session, real: int, with_posts: bool) -> _Waiting:
    posts: list[Letter] = []
    for lane in (Lane.POSTS, Lane.EDITS) if with_posts else ():
        posts += outbox.ready(db, real, 2 * POSTS_AT_ONCE - len(posts), lane)
    return outbox.ready(db, real, 2 * REPLIES_AT_ONCE, Lane.REPLIES), posts, outbox.next_retry_at(db, real)
