"""Brings the messages of deal threads to their use case, once and in order, also those written meanwhile."""

import logging
import re
from dataclasses import replace
from typing import cast

import discord
from discord.ext import commands

from bot.client import Daykeeper
from bot.deals import people
from bot.deals.adviser import Adviser
from bot.discord_io.catch_up import CatchUp, Cursor, History, HistoryRefused, is_written_by_a_person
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


class DealListener(commands.Cog):
    """It is a cog so that the buttons of deals can find it."""

    def __init__(self, bot: Daykeeper) -> None:
        self._bot, self._app = bot, bot.app
        self._adviser = Adviser(bot.app)
        self._shut_out: dict[int, set[int]] = {}  # threads that could not be read, by server
        self.catch_up: CatchUp[int] = CatchUp(bot.api, self, "A deal's messages")  # by thread

    @classmethod
    def of(cls, bot: Daykeeper) -> "DealListener":
        return cast(DealListener, bot.get_cog(cls.__name__))

    async def server_arrived(self, guild: discord.Guild) -> None:
        """Discord names the last message of each active thread, so a quiet one costs no request."""
        since = self._app.clock.now() - STALE_READ_FOR
        for thread_id, read_up_to in await self._app.db.read(deals.threads_to_read, guild.id, since):
            self.catch_up.mark_behind(thread_id)
            if (thread := guild.get_thread(thread_id)) is None:  # archived or deleted, so hardly anything new
                self.catch_up.read_soon(thread_id, low_priority=True)
            elif (thread.last_message_id or 0) > read_up_to:
                self.catch_up.read_soon(thread_id)

    def permissions_changed(self, server_id: int) -> None:
        for thread_id in self._shut_out.pop(server_id, ()):
            self.catch_up.read_soon(thread_id)

    async def message(self, thread_id: int, message_id: int, author_id: int, text: str) -> None:
        async with self.catch_up.lock(thread_id):
            with self.catch_up.retrying_later(thread_id):
                # Reading what was missed may deal with this message too; the inbox knows.
                caught_up = await self.catch_up.read_missed(thread_id)
                deal = await self._app.db.read(deals.in_thread, thread_id)
                if deal and (caught_up or not deal.live):
                    await self._hear(deal, self._said(thread_id, message_id, author_id, text))

    async def edit(self, thread_id: int, message_id: int, author_id: int, text: str, edited_at: str) -> None:
        app, said = self._app, self._said(thread_id, message_id, author_id, text)
        async with self.catch_up.lock(thread_id):
            deal = await app.db.read(deals.in_thread, thread_id)
            if deal and deal.live and message_id <= deal.read_up_to:  # else it is yet to be read, as edited
                await app.db.transact(
                    deal.server_id, lambda db: hearing.hear_edit(app.call(db, 0), said, edited_at)
                )

    async def cursor(self, thread_id: int) -> Cursor | None:
        deal = await self._app.db.read(deals.in_thread, thread_id)
        if deal is None or not deal.live:
            return None
        # Noted before asking, because the permission may be mended while the refusal is on its way.
        self._shut_out.setdefault(deal.server_id, set()).add(thread_id)
        thread = self._bot.get_channel(thread_id)
        # Discord answers with an empty page where this is missing, which would pass for silence.
        if (
            isinstance(thread, discord.Thread)
            and thread.parent
            and not thread.permissions_for(thread.guild.me).read_message_history
        ):
            raise HistoryRefused(channel_gone=False)
        return Cursor(thread_id, deal.read_up_to)

    async def read(self, thread_id: int, _: Cursor, history: History) -> None:
        messages = [message async for message in history]
        if (deal := await self._app.db.read(deals.in_thread, thread_id)) is None:
            return
        self._shut_out.get(deal.server_id, set()).discard(thread_id)
        for message in filter(is_written_by_a_person, messages):
            await self._hear(deal, self._said(thread_id, message.id, message.author.id, message.content))
        if messages:  # past our own messages too, or the thread would be read again at every start
            await self._app.db.transact(deal.server_id, deals.note_read, thread_id, messages[-1].id)

    async def refused(self, thread_id: int, refusal: HistoryRefused) -> bool:
        report = mishaps.thread_gone if refusal.channel_gone else mishaps.locked_out
        if deal := await self._app.db.read(deals.in_thread, thread_id):
            await self._app.db.transact(deal.server_id, report, self._app.clock.now(), thread_id)
        return False

    def _said(self, thread_id: int, message_id: int, author_id: int, content: str) -> Said:
        own_id = self._bot.user.id if self._bot.user else 0
        text = storable(re.sub(rf"<@!?{own_id}>", " ", content)).strip()
        legible = bool(content) or self._bot.intents.message_content
        return Said(thread_id, message_id, author_id, text, legible=legible)

    async def _hear(self, deal: Deal, said: Said) -> None:
        try:
            await self._bot.access.check(said.author_id, deal.server_id)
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
        member = await self._bot.api.member(server_id, user_id)
        setup = await self._app.db.read(setups.get, server_id)
        return bool(member and setup and people.as_asker(member).manages(setup))
