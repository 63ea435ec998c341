"""What happens in and around deal threads, and the bot's leaving a server or coming back."""

import asyncio
import weakref
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import discord
from discord.ext import commands

from bot.client import Daykeeper
from bot.deals.errands import ErrandRunner
from bot.deals.listening import DealListener
from bot.services.deals import absence, mishaps
from bot.tasks import until_done
from storage import servers
from storage.deals import deals, erasure, setups

T = TypeVar("T")


class DealEvents(commands.Cog):
    def __init__(self, bot: Daykeeper, listener: DealListener) -> None:
        self._bot, self._db, self._listener = bot, bot.app.db, listener
        self._turns: weakref.WeakValueDictionary[int, asyncio.Lock] = weakref.WeakValueDictionary()

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if _may_concern_a_deal(message) and not self._bot.stopping:
            self._bot.finish_before_stopping()
            await self._listener.message(message.channel.id, message.id, message.author.id, message.content)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        if _may_concern_a_deal(message) and message.edited_at:  # a link's preview is an update, but no edit
            ids = message.channel.id, message.id, message.author.id
            edit = partial(self._listener.edit, *ids, message.content, message.edited_at.isoformat())
            await self._in_turn(message.channel.id, edit)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        async def report() -> None:
            if await self._db.read(deals.in_thread, event.thread_id):
                now = self._bot.app.clock.now()
                await self._db.transact(event.guild_id, mishaps.thread_gone, now, event.thread_id)

        await self._in_turn(event.guild_id, report)

    @commands.Cog.listener()
    async def on_shard_connect(self, _: int) -> None:
        self._listener.catch_up.mark_all_behind()

    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener("on_guild_join")
    async def _server_arrived(self, guild: discord.Guild) -> None:
        async def settle_in() -> None:
            await self._thaw(guild.id)  # first, so that what was written meanwhile draws no counter
            await self._listener.server_arrived(guild)
            await self._try_again(guild.id)

        await self._in_turn(guild.id, settle_in)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._removed_from(guild.id)

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        """A removal while the bot was down has no event. A server in an outage is still listed."""
        listed = {guild.id for guild in self._bot.guilds}  # now, since a new session empties the cache
        for server_id in await self._until_done(lambda: self._db.read(servers.all_ids)) or ():
            ours = (server_id >> 22) % (self._bot.shard_count or 1) == shard_id
            if ours and server_id not in listed and self._bot.get_guild(server_id) is None:
                await self._removed_from(server_id)

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    async def _permissions_changed(self, _: object, changed: discord.Role | discord.abc.GuildChannel) -> None:
        await self._in_turn(changed.guild.id, lambda: self._try_again(changed.guild.id))

    @commands.Cog.listener()
    async def on_member_update(self, _: object, member: discord.Member) -> None:
        if member == self._bot.user:  # giving the bot a role changes neither a role nor a channel
            await self._in_turn(member.guild.id, lambda: self._try_again(member.guild.id))

    @commands.Cog.listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        async def resume() -> None:
            if await self._db.read(deals.in_thread, event.thread_id):
                await self._try_again(event.guild_id)

        if not event.data["thread_metadata"].get("locked"):
            await self._in_turn(event.guild_id, resume)

    async def _removed_from(self, server_id: int) -> None:
        await self._in_turn(server_id, lambda: self._as_server(server_id, absence.bot_removed))

    async def _in_turn(self, server_or_thread_id: int, work: Callable[[], Awaitable[None]]) -> None:
        """An arrival that overtook a removal would leave the server frozen, and in the end erased."""
        async with self._turns.setdefault(server_or_thread_id, asyncio.Lock()):
            await self._until_done(work)

    async def _until_done(self, work: Callable[[], Awaitable[T]]) -> T | None:
        """What a stop cuts short, the next start finds, all but an edit."""
        return await until_done(work, unless=lambda: self._bot.stopping)

    async def _thaw(self, server_id: int) -> None:
        beyond = 0 if await self._db.read(setups.frozen, server_id) else None
        while beyond is not None:
            beyond = await self._as_server(server_id, absence.thaw_slice, beyond)

    async def _as_server(self, server_id: int, use_case: Callable[..., T], *arguments: int) -> T:
        app = self._bot.app
        return await self._db.transact(server_id, lambda db: use_case(app.call(db, 0), server_id, *arguments))

    async def _try_again(self, server_id: int) -> None:
        self._listener.permissions_changed(server_id)
        if await self._db.read(mishaps.anything_waits, server_id):
            await self._db.transact(server_id, mishaps.try_again, server_id)


def _may_concern_a_deal(message: discord.Message) -> bool:
    """A thread that was archived is not in the cache, and so arrives as a channel of no known kind."""
    in_a_thread = isinstance(message.channel, discord.Thread | discord.PartialMessageable)
    return in_a_thread and not message.author.bot and not message.is_system()


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(listener := DealListener(bot))
    await bot.add_cog(DealEvents(bot, listener))
    bot.loops["The errands of deals"] = ErrandRunner(bot, listener).run
    bot.loops["The catching up of deals"] = listener.catch_up.run
    bot.access.data_checks.append(lambda db, user_id: erasure.known_since(db, user_id) is not None)
