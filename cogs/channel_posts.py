"""Reads the posts of paired Discord webhooks, once and in order, also those made while the bot was away."""

import asyncio
from collections.abc import Awaitable

import discord
from discord.ext import commands

from bot.client import Daykeeper
from bot.discord_io.catch_up import CatchUp, Cursor, History, HistoryRefused
from bot.formats.senders.channel_posts import ChannelPost, parts_of
from bot.services import deliveries
from bot.services.flows import channel_posts
from domain.refusal import NotAllowed, Refusal
from domain.sources import Source, SourceKind, token_hash
from domain.time import DAY, instant, local
from storage import sources
from storage.errors import Unreachable
from storage.session import Session

# Less than the inbox remembers, so that a post is never taken twice.
CAUGHT_UP_FOR = 3 * DAY
_NO_HISTORY = "I cannot read that channel's history, so posts from while I was away are missed."


class ChannelPosts(commands.Cog):
    def __init__(self, bot: Daykeeper) -> None:
        self._bot, self._app = bot, bot.app
        self._in_order = asyncio.Lock()  # for live posts, whose source is not known until it is looked up
        self.catch_up: CatchUp[str] = CatchUp(bot.api, self, "Channel posts")  # by source

    @commands.Cog.listener()
    async def on_guild_available(self, _: discord.Guild) -> None:
        self.catch_up.read_all_soon(self._paired_ids)

    @commands.Cog.listener()
    async def on_shard_connect(self, _: int) -> None:
        self.catch_up.mark_all_behind()

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if not message.webhook_id or message.webhook_id == self._bot.application_id or self._bot.stopping:
            return
        self._bot.finish_before_stopping()
        post, catch_up = self._post(message), self.catch_up
        async with self._in_order:
            try:
                receivers = await self._app.db.read(_receivers, post)
            except Unreachable:  # whose post it was is not known, so no cursor may pass it
                catch_up.mark_all_behind()
                catch_up.read_all_soon(self._paired_ids)
                raise
            for source in receivers:
                async with catch_up.lock(source.id):
                    if source.webhook_id is None:  # nothing from before its pairing is read
                        catch_up.mark_caught_up(source.id)
                    with catch_up.retrying_later(source.id):
                        await self._take(source, post, moves_cursor=catch_up.is_caught_up(source.id))

    async def cursor(self, source_id: str) -> Cursor | None:
        source = await self._app.db.read(sources.get, source_id)
        if source is None or source.channel_id is None:
            return None
        oldest = discord.utils.time_snowflake(local(self._app.clock.real() - CAUGHT_UP_FOR, "UTC"))
        return Cursor(source.channel_id, max(source.read_until, oldest))

    async def read(self, source_id: str, _: Cursor, history: History) -> None:
        if source := await self._app.db.read(sources.get, source_id):
            async for message in history:
                if message.webhook_id == source.webhook_id:
                    await self._take(source, self._post(message), moves_cursor=True)

    async def refused(self, source_id: str, _: HistoryRefused) -> bool:
        if source := await self._app.db.read(sources.get, source_id):
            await self._app.db.transact(source.member_id, self._fail, source, _NO_HISTORY)
        return True

    def _paired_ids(self) -> Awaitable[list[str]]:
        return self._app.db.read(sources.paired_ids)

    async def _take(self, source: Source, post: ChannelPost, *, moves_cursor: bool) -> None:
        app, sees_content = self._app, self._bot.intents.message_content

        def take(db: Session) -> None:
            call = app.call(db, source.member_id)
            if source.webhook_id is None:
                channel_posts.pair(call, source, post)
            else:  # whatever the cursor says: posts can arrive out of order, and the inbox knows a repeat
                channel_posts.take_post(call, source, post, sees_content=sees_content)
            if moves_cursor:
                sources.note_read(db, source.id, post.id)

        def fail(db: Session, why: str) -> None:
            self._fail(db, source, why)
            if moves_cursor:
                sources.note_read(db, source.id, post.id)

        try:
            if not await self._may_read(source.member_id, post.channel_id):
                raise NotAllowed("A post came in a channel that you cannot read, so I passed it over.")
            await app.db.transact(source.member_id, take)
        except Refusal as refusal:
            await app.db.transact(source.member_id, fail, str(refusal))

    def _fail(self, db: Session, source: Source, why: str) -> None:
        deliveries.note_failure(self._app.call(db, source.member_id), source.id, why)

    async def _may_read(self, member_id: int, channel_id: int) -> bool:
        """Asked for each post, or notes would go on showing a channel to somebody who was put out of it."""
        try:
            channel = await self._bot.api.channel(channel_id)
            if isinstance(channel, discord.abc.PrivateChannel):
                return False
            await self._bot.access.check(member_id, channel.guild.id)
            return channel.permissions_for(await channel.guild.fetch_member(member_id)).view_channel
        except (discord.NotFound, discord.Forbidden):
            return False

    def _post(self, message: discord.Message) -> ChannelPost:
        at = instant(message.created_at) + self._app.clock.offset
        embeds = [embed.to_dict() for embed in message.embeds]
        parts = parts_of(message.content, embeds, self._bot.user.id if self._bot.user else 0)
        return ChannelPost(message.id, message.channel.id, message.webhook_id or 0, at, parts)


def _receivers(db: Session, post: ChannelPost) -> list[Source]:
    if not post.pairing_code:
        return sources.of_webhook(db, post.webhook_id)
    waiting = sources.by_token(db, token_hash(post.pairing_code))
    return [waiting] if waiting and waiting.kind is SourceKind.CHANNEL else []


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(cog := ChannelPosts(bot))
    bot.loops["The catching up of channel posts"] = cog.catch_up.run
