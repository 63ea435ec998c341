"""Brings the messages of deal threads to their use case, once and in order, also those written meanwhile."""

import asyncio
import logging
import re
import weakref
from collections import deque
from dataclasses import replace
from typing import Any

import discord

from bot.access import Access
from bot.app import App
from bot.deals import people
from bot.deals.adviser import Adviser
from bot.delivery.courier import Courier
from bot.delivery.outcomes import NETWORK_ERRORS, Outcome, outcome_of
from bot.logs import describe
from bot.services.deals import hearing, mishaps
from bot.services.deals.hearing import Said
from domain.deals.meaning import Move, Reading
from domain.deals.model import Deal
from domain.refusal import NotAllowed
from domain.text import storable
from domain.time import DAY
from storage.deals import deals, setups
from storage.errors import SaveFailed

log = logging.getLogger(__name__)

STALE_READ_FOR = 30 * DAY  # at start; an older stale deal's thread is read when somebody next writes in it
SECONDS_APART, RETRY_SECONDS = 0.1, 2
_SPOKEN = (0, 19)  # an ordinary message, and a reply
_PASSING = (SaveFailed, discord.HTTPException, *NETWORK_ERRORS)


class DealListener:
    def __init__(self, app: App, client: discord.Client, courier: Courier, access: Access) -> None:
        self._app, self._client, self._courier, self._access = app, client, courier, access
        self._adviser = Adviser(app)
        self._turns: weakref.WeakValueDictionary[int, asyncio.Lock] = weakref.WeakValueDictionary()
        self._caught_up: set[int] = set()  # threads, in this gateway session
        self._to_read: deque[int] = deque()
        self._to_check: deque[int] = deque()  # archived or deleted, and so unlikely to hold anything new
        self._shut_out: dict[int, set[int]] = {}  # threads that could not be read, by server
        self._wake = asyncio.Event()

    def turn(self, thread_id: int) -> asyncio.Lock:
        return self._turns.setdefault(thread_id, asyncio.Lock())

    def session_began(self) -> None:
        """A new session gets no replay, so every thread may now have a gap."""
        self._caught_up = set()  # a reading that is under way ends in the old one

    async def server_arrived(self, guild: discord.Guild) -> None:
        """Discord names the last message of each active thread, so a quiet one costs no request."""
        since = self._app.clock.now() - STALE_READ_FOR
        queued = set(self._to_check)  # by an earlier session
        for thread_id, read_up_to in await self._app.db.read(deals.threads_to_read, guild.id, since):
            self._caught_up.discard(thread_id)
            if (thread := guild.get_thread(thread_id)) is None:
                self._to_check.extend({thread_id} - queued)
            elif (thread.last_message_id or 0) > read_up_to:
                self._to_read.append(thread_id)
        self._wake.set()

    def permissions_changed(self, server_id: int) -> None:
        for thread_id in self._shut_out.pop(server_id, ()):
            self.read_soon(thread_id)

    def read_soon(self, thread_id: int) -> None:
        self._caught_up.discard(thread_id)
        if thread_id not in self._to_read:
            self._to_read.append(thread_id)
        self._wake.set()

    async def run(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            while waiting := self._to_read or self._to_check:
                thread_id = waiting.popleft()
                try:
                    await self.catch_up(thread_id)
                except _PASSING as error:
                    log.warning("A deal's thread could not be caught up: %s", describe(error))
                    waiting.append(thread_id)
                    await asyncio.sleep(RETRY_SECONDS)
                except Exception:
                    log.exception("A deal's thread could not be caught up")
                await asyncio.sleep(SECONDS_APART)

    async def catch_up(self, thread_id: int) -> None:
        async with self.turn(thread_id):
            await self.read_missed(thread_id)

    async def message(self, thread_id: int, message_id: int, author_id: int, text: str) -> None:
        async with self.turn(thread_id):
            try:
                # Reading what was missed may have dealt with it; the inbox knows.
                if deal := await self.read_missed(thread_id) or await self._finished(thread_id):
                    await self._hear(deal, self._said(thread_id, message_id, author_id, text))
            except _PASSING:  # the message is still in the thread, after the last one read
                self.read_soon(thread_id)

    async def edit(self, thread_id: int, message_id: int, author_id: int, text: str, edited_at: str) -> None:
        app, said = self._app, self._said(thread_id, message_id, author_id, text)
        async with self.turn(thread_id):
            deal = await app.db.read(deals.in_thread, thread_id)
            if deal and deal.live and message_id <= deal.read_up_to:  # else it is yet to be read, as edited
                await app.db.transact(
                    deal.server_id, lambda db: hearing.hear_edit(app.call(db, 0), said, edited_at)
                )

    async def read_missed(self, thread_id: int) -> Deal | None:
        """The thread's turn must be held. Returns its live deal, if it has one and can be read."""
        app, caught_up = self._app, self._caught_up
        deal = await app.db.read(deals.in_thread, thread_id)
        if deal is None or not deal.live:
            self._caught_up.discard(thread_id)
            return None
        if thread_id in self._caught_up:
            return deal
        # Noted before asking, because the permission may be mended while the refusal is on its way.
        self._shut_out.setdefault(deal.server_id, set()).add(thread_id)
        history = await self._history(thread_id, deal.read_up_to)
        if isinstance(history, Outcome):
            mishap = mishaps.thread_gone if history is Outcome.UNREACHABLE else mishaps.locked_out
            await app.db.transact(deal.server_id, lambda db: mishap(app.call(db, 0), thread_id))
            return None
        self._shut_out.get(deal.server_id, set()).discard(thread_id)
        for message in filter(_spoken_by_a_person, history):
            ids = int(message["id"]), int(message["author"]["id"])
            await self._hear(deal, self._said(thread_id, *ids, message["content"]))
        if history:  # past our own messages too, or the thread would be read again at every start
            await app.db.transact(deal.server_id, deals.note_read, thread_id, int(history[-1]["id"]))
        caught_up.add(thread_id)
        return deal

    async def _finished(self, thread_id: int) -> Deal | None:
        deal = await self._app.db.read(deals.in_thread, thread_id)
        return None if deal is None or deal.live else deal

    async def _history(self, thread_id: int, after_id: int) -> list[dict[str, Any]] | Outcome:
        thread = self._client.get_channel(thread_id)
        # Discord answers with an empty page where this is missing, which would pass for silence.
        if (
            isinstance(thread, discord.Thread)
            and thread.parent
            and not thread.permissions_for(thread.guild.me).read_message_history
        ):
            return Outcome.PARKED
        try:
            return [message async for message in self._courier.history(thread_id, after_id)]
        except discord.HTTPException as error:
            if outcome_of(error) is Outcome.RETRY:
                raise
            return outcome_of(error)

    def _said(self, thread_id: int, message_id: int, author_id: int, content: str) -> Said:
        own_id = self._client.user.id if self._client.user else 0
        text = storable(re.sub(rf"<@!?{own_id}>", " ", content)).strip()
        legible = bool(content) or self._client.intents.message_content
        return Said(thread_id, message_id, author_id, text, legible=legible)

    async def _hear(self, deal: Deal, said: Said) -> None:
        try:
            await self._access.check(said.author_id, deal.server_id)
        except NotAllowed:
            return
        if said.author_id == deal.creator_id:
            said = await self._adviser.improve(said)
        else:
            said = replace(said, by_manager=await self._manages(deal.server_id, said.author_id))
        try:
            await self._save(deal, said)
        except SaveFailed:
            raise
        except Exception:  # or this one message would hold up all that follow it
            log.exception("A message in a deal could not be handled, and counts as unclear")
            await self._save(deal, replace(said, second_opinion=Reading(Move.UNCLEAR)))

    async def _save(self, deal: Deal, said: Said) -> None:
        await self._app.db.transact(deal.server_id, lambda db: hearing.hear(self._app.call(db, 0), said))

    async def _manages(self, server_id: int, user_id: int) -> bool:
        found = await people.member(self._courier, server_id, user_id)
        setup = await self._app.db.read(setups.get, server_id)
        if not (found and setup):
            return False
        guild = self._client.get_guild(server_id) or await self._client.fetch_guild(server_id)
        return people.standing(guild, user_id, found).manages(setup)


def _spoken_by_a_person(message: dict[str, Any]) -> bool:
    return message.get("type", 0) in _SPOKEN and not message["author"].get("bot")
