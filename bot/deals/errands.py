"""Runs the saved errands of deals: making or reading a thread, and inviting or finding somebody."""

import asyncio
import logging
from collections.abc import Callable
from typing import cast

import discord

from bot.client import Daykeeper
from bot.deals import threads
from bot.deals.listening import DealListener
from bot.discord_io.api import Outcome, outcome_of
from bot.logs import describe
from bot.services.call import Call
from bot.services.deals import mishaps, opening, timers
from bot.tasks import wait_for
from domain.deals.model import Deal
from domain.time import MINUTE, SECOND
from storage.deals import deals, errands, setups
from storage.deals.errands import Errand
from storage.errors import SaveFailed
from storage.session import Session, Signal

log = logging.getLogger(__name__)

AT_ONCE = 4
PARKED_FOR = 10 * MINUTE
SECONDS_APART = 0.2  # between batches, which keeps a long roster well under 50 requests a second


class ErrandRunner:
    def __init__(self, bot: Daykeeper, listener: DealListener) -> None:
        self._bot, self._app, self._listener = bot, bot.app, listener

    async def run(self) -> None:
        db, clock, wake = self._app.db, self._app.clock, self._app.db.signals[Signal.DEALS]
        while True:
            wake.clear()
            now = clock.real()
            if due := await db.read(errands.due, now, AT_ONCE, self._app.settings.shards):
                for outcome in await asyncio.gather(*map(self._attempt, due), return_exceptions=True):
                    if outcome is not None:
                        raise outcome
                await asyncio.sleep(SECONDS_APART * (len(due) == AT_ONCE))
            elif next_at := await db.read(errands.next_due_at, now):
                await wait_for(wake, min(next_at - now, MINUTE) / SECOND)
            else:
                await wake.wait()

    async def _attempt(self, errand: Errand) -> None:
        db = self._app.db
        if not await db.transact(errand.server_id, errands.begin, errand):
            return
        try:
            deal = await db.read(deals.get, errand.deal_id)
            if deal and deal.creator_id:
                await self._do(errand, deal, deal.creator_id)
        except SaveFailed:
            raise
        except Exception as error:
            unexpected = outcome_of(error) is Outcome.REFUSED and not isinstance(error, discord.HTTPException)
            log.warning("A deal's errand (%s) failed: %s", errand.kind, describe(error), exc_info=unexpected)
            await db.transact(errand.server_id, self._failed, errand, error)

    async def _do(self, errand: Errand, deal: Deal, creator_id: int) -> None:
        api = self._bot.api
        about_creator = errand.kind != errands.READ_THREAD and errand.user_id in (0, creator_id)
        if about_creator and not await api.member(deal.server_id, creator_id):
            await self._finish(errand, mishaps.creator_left)
        elif errand.kind == errands.MAKE_THREAD and deal.thread_id is None:
            await self._make_thread(errand, deal, creator_id)
        elif errand.kind == errands.READ_THREAD and deal.thread_id:
            async with self._listener.catch_up.lock(deal.thread_id):
                await self._listener.catch_up.read_missed(deal.thread_id)
            await self._finish(errand, timers.act_on_silence)
        else:
            if errand.kind == errands.INVITE and deal.thread_id:
                thread = cast(discord.Thread, await api.channel(deal.thread_id))
                await threads.add_member(thread, errand.user_id)
            await self._finish(errand)

    async def _make_thread(self, errand: Errand, deal: Deal, creator_id: int) -> None:
        app, bot = self._app, self._bot
        setup = await app.db.read(setups.get, deal.server_id)
        assert setup
        assert bot.user
        opened_at = deal.opened_at - app.clock.offset
        channel = cast(discord.TextChannel, await bot.api.channel(setup.channel_id))
        earlier = await threads.find(channel, deal, bot.user.id, opened_at) if errand.attempts else None
        thread = earlier or await threads.create(bot.api, channel, deal)
        # Under the lock, so that a creator who writes at once is answered after the offer.
        async with self._listener.catch_up.lock(thread.id):
            if not await self._add_creator(thread, creator_id):
                await self._finish(errand, mishaps.creator_shut_out)
                return
            legible = bot.intents.message_content
            await app.db.transact(
                deal.server_id,
                lambda db: opening.thread_made(app.call(db, 0), errand, thread.id, legible=legible),
            )
        if earlier:
            self._listener.catch_up.read_soon(thread.id)

    async def _add_creator(self, thread: discord.Thread, creator_id: int) -> bool:
        """False where they cannot see the channel. Discord refuses alike where the bot lacks a permission."""
        try:
            await threads.add_member(thread, creator_id)
        except discord.Forbidden:
            channel = self._bot.get_channel(thread.parent_id)
            known = isinstance(channel, discord.TextChannel) and channel.permissions_for(channel.guild.me)
            if known and known.send_messages_in_threads:
                return False
            raise
        return True

    async def _finish(self, errand: Errand, then: Callable[[Call, str], None] | None = None) -> None:
        def unit(db: Session) -> None:
            errands.remove(db, errand)
            if then:
                then(self._app.call(db, 0), errand.deal_id)

        await self._app.db.transact(errand.server_id, unit)

    def _failed(self, db: Session, errand: Errand, error: Exception) -> None:
        """Only a thread is worth asking for again after a refusal."""
        now, making = self._app.clock.real(), errand.kind == errands.MAKE_THREAD
        if isinstance(error, discord.HTTPException) and error.status == 429:
            wait = float(error.response.headers.get("Retry-After", 5))
            errands.put_off(db, errand, now + round(wait * SECOND), with_its_like=True)
        elif outcome_of(error) is Outcome.RETRY:
            errands.put_off(db, errand, now + min(5 * MINUTE, SECOND << min(errand.attempts, 9)))
        elif making:
            errands.put_off(db, errand, now + PARKED_FOR)
            mishaps.cannot_make_threads(self._app.call(db, 0), errand.server_id)
        else:
            errands.remove(db, errand)
