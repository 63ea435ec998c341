"""Reads the posts of paired Discord webhooks, once and in order, also those made while the bot was away."""

import asyncio
import contextlib
import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import discord
from discord.ext import commands

from bot.client import Daykeeper
from bot.delivery.outcomes import NETWORK_ERRORS, Outcome, outcome_of
from bot.formats.senders.channel_posts import ChannelPost, parts_of
from bot.logs import describe
from bot.services import deliveries
from bot.services.flows import channel_posts
from bot.tasks import each_time
from domain.refusal import NotAllowed, Refusal
from domain.sources import Source, SourceKind, token_hash
from domain.time import DAY, instant, local
from storage import sources
from storage.errors import SaveFailed, Unreachable
from storage.session import Session

log = logging.getLogger(__name__)

# Less than the inbox remembers, so that a post is never taken twice.
CAUGHT_UP_FOR = 3 * DAY
RETRY_SECONDS = 10
_TROUBLE = (SaveFailed, discord.HTTPException, *NETWORK_ERRORS)
_NO_HISTORY = "I cannot read that channel's history, so posts from while I was away are missed."


class ChannelPosts(commands.Cog):
    def __init__(self, bot: Daykeeper) -> None:
        self._bot, self._app = bot, bot.app
        self._turn = asyncio.Lock()
        self._caught_up: set[str] = set()  # only these sources' cursors follow live posts
        self._behind = asyncio.Event()

    @commands.Cog.listener()
    async def on_guild_available(self, _: discord.Guild) -> None:
        self._behind.set()

    @commands.Cog.listener()
    async def on_shard_connect(self, _: int) -> None:
        """A new session gets no replay. A reading that is under way ends in the old set."""
        self._caught_up = set()

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if not message.webhook_id or message.webhook_id == self._bot.application_id or self._bot.stopping:
            return
        self._bot.finish_before_stopping()
        embeds = [embed.to_dict() for embed in message.embeds]
        post = self._post(message.id, message.channel.id, message.webhook_id, message.content, embeds)
        async with self._turn:
            try:
                readers = await self._app.db.read(_readers, post)
            except Unreachable:  # whose post it was is not known, so no cursor may pass it
                self._caught_up.clear()
                self._behind.set()
                raise
            for source in readers:
                with self._until_later(source.id):
                    if source.webhook_id is None:  # nothing from before its pairing is read
                        self._caught_up.add(source.id)
                    await self._take(source, post, moves_cursor=source.id in self._caught_up)

    async def catch_up(self) -> None:
        await each_time(self._behind, self._read_every_history)

    async def _read_every_history(self) -> None:
        for source_id in set(await self._app.db.read(sources.paired_ids)) - self._caught_up:
            async with self._turn:
                with self._until_later(source_id):
                    await self._read_history(source_id)
        if self._behind.is_set():
            await asyncio.sleep(RETRY_SECONDS)

    @contextlib.contextmanager
    def _until_later(self, source_id: str) -> Iterator[None]:
        """The post stays in its channel, where the catching up finds it."""
        try:
            yield
        except _TROUBLE as error:
            log.warning("Channel posts have to wait: %s", describe(error))
            self._caught_up.discard(source_id)
            self._behind.set()

    async def _read_history(self, source_id: str) -> None:
        caught_up = self._caught_up
        source = await self._app.db.read(sources.get, source_id)
        if source is None or source.channel_id is None:
            return
        oldest = discord.utils.time_snowflake(local(self._app.clock.real() - CAUGHT_UP_FOR, "UTC"))
        try:
            async for found in self._bot.courier.history(source.channel_id, max(source.read_until, oldest)):
                if found.get("webhook_id") == str(source.webhook_id):
                    ids = int(found["id"]), source.channel_id, int(found["webhook_id"])
                    post = self._post(*ids, found["content"], found["embeds"])
                    await self._take(source, post, moves_cursor=True)
        except discord.HTTPException as error:
            if outcome_of(error) is Outcome.RETRY:
                raise
            await self._app.db.transact(source.member_id, self._fail, source, _NO_HISTORY)
        caught_up.add(source_id)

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
            channel = self._bot.get_channel(channel_id) or await self._bot.fetch_channel(channel_id)
            if isinstance(channel, discord.abc.PrivateChannel):
                return False
            await self._bot.access.check(member_id, channel.guild.id)
            return channel.permissions_for(await channel.guild.fetch_member(member_id)).view_channel
        except (discord.NotFound, discord.Forbidden):
            return False

    def _post(
        self,
        message_id: int,
        channel_id: int,
        webhook_id: int,
        text: str,
        embeds: Iterable[Mapping[str, Any]],
    ) -> ChannelPost:
        at = instant(discord.utils.snowflake_time(message_id)) + self._app.clock.offset
        parts = parts_of(text, embeds, self._bot.user.id if self._bot.user else 0)
        return ChannelPost(message_id, channel_id, webhook_id, at, parts)


def _readers(db: Session, post: ChannelPost) -> list[Source]:
    if not post.pairing_code:
        return sources.of_webhook(db, post.webhook_id)
    waiting = sources.by_token(db, token_hash(post.pairing_code))
    return [waiting] if waiting and waiting.kind is SourceKind.CHANNEL else []


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(cog := ChannelPosts(bot))
    bot.loops["The catching up of channel posts"] = cog.catch_up
