"""`/source`, the routes that speak another program's protocol, and channel posts."""

import asyncio
import json
import secrets
import uuid
from collections.abc import Awaitable, Callable
from typing import Concatenate, Literal, ParamSpec, TypeVar
from urllib.parse import unquote_plus

import discord
from aiohttp import web
from discord import app_commands
from discord.ext import commands

from bot.discord_io.answering import (
    acknowledge,
    choices,
    one_line,
    save,
    save_in_place,
    save_showing_secret,
    show,
    show_in_place,
)
from bot.discord_io.buttons import button
from bot.discord_io.catch_up import CatchUp, Cursor, History, HistoryRefused
from bot.discord_io.client import Daykeeper, Interaction
from bot.focus import intake
from bot.focus.span_formats import Reader
from bot.sources import coding, devices, envelopes, sources
from bot.sources.coding import read_github
from bot.sources.devices import read_phone_body
from bot.sources.envelopes import ChannelPost, parts_of, read_envelope
from bot.text.zones import zone_named
from bot.web import deliveries, signatures
from bot.web.server import Post, Sender
from domain.refusal import NotAllowed, Refusal
from domain.sources import Source, SourceKind, placeholder_hash, token_hash
from domain.text import storable
from domain.time import DAY, instant, local
from storage import sources as stored_sources
from storage.errors import Unreachable
from storage.session import Session

P = ParamSpec("P")
T = TypeVar("T")

# A few milliseconds of work each: little of GitHub's is read, and a signed body may hold memories.
LARGEST_READ_INLINE = 32 * 1024
_OR_BY_KIND = {SourceKind.GITHUB: 256 * 1024, SourceKind.SIGNED: 8 * 1024}


# Less than the inbox remembers, so that a post is never taken twice.
CAUGHT_UP_FOR = 3 * DAY
_NO_HISTORY = "I cannot read that channel's history, so posts from while I was away are missed."


class Sources(commands.GroupCog, group_name="source", group_description="What reports your activity to me"):
    @app_commands.command(description="Connect your computer, editor, phone, GitHub or any program")
    @app_commands.describe(
        kind="activitywatch: a computer; wakatime: an editor; channel: a Discord webhook; generic: anything",
        name="Your name for it",
        login="For github: your login there",
    )
    async def add(
        self,
        interaction: Interaction,
        kind: Literal["activitywatch", "wakatime", "phone", "github", "signed", "channel", "generic"],
        name: app_commands.Range[str, 1, 50] | None = None,
        login: app_commands.Range[str, 1, 100] | None = None,
    ) -> None:
        await _add(interaction, SourceKind(kind), one_line(name), one_line(login))

    @app_commands.command(
        name="list", description="Your sources, when each was last heard, and its last error"
    )
    async def list_(self, interaction: Interaction) -> None:
        await show(interaction, sources.list_sources, interaction.client.web.unsigned)

    @app_commands.command(description="Stop a source's token or secret from working")
    @app_commands.describe(name="The source's name")
    async def revoke(self, interaction: Interaction, name: app_commands.Range[str, 1, 50]) -> None:
        await save(interaction, sources.revoke_source, one_line(name))

    @revoke.autocomplete("name")
    async def _names(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return choices(so_far, await interaction.client.app.ask(interaction.user.id, sources.names))


class _Credentials:
    """Hexadecimal, so that a double click selects one whole and no markup can alter it."""

    def __init__(self, kind: SourceKind) -> None:
        self.source_id = secrets.token_hex(8)
        if kind.signs:  # 48 such digits are also base64, which Standard Webhooks asks for
            self.shown = self.secret = f"whsec_{secrets.token_hex(24)}"
            self.hash = placeholder_hash(self.source_id)
        else:  # WakaTime's client takes nothing but a UUID
            self.shown = (
                f"waka_{uuid.uuid4()}" if kind is SourceKind.WAKATIME else f"dk_{secrets.token_hex(20)}"
            )
            self.secret, self.hash = "", token_hash(self.shown)


def _needed_mention(bot: Daykeeper) -> str:
    return bot.user.mention if bot.user and not bot.intents.message_content else ""


async def _add(interaction: Interaction, kind: SourceKind, name: str = "", login: str = "") -> None:
    new, mention = _Credentials(kind), _needed_mention(interaction.client)
    await save_showing_secret(
        interaction,
        new.shown,
        sources.add_source,
        kind,
        name,
        new.source_id,
        new.hash,
        signing_secret=new.secret,
        login=login,
        mention=mention,
    )


@button("source.renew")
async def _renew(interaction: Interaction, source_id: str) -> None:
    await acknowledge(interaction, in_place=True)
    old = await interaction.client.app.ask(interaction.user.id, sources.own_source, source_id)
    new, mention = _Credentials(old.kind), _needed_mention(interaction.client)
    await save_showing_secret(
        interaction,
        new.shown,
        sources.renew_token,
        old.id,
        new.source_id,
        new.hash,
        signing_secret=new.secret,
        mention=mention,
    )


@button("source.list")
async def _turn_page(interaction: Interaction, page: int) -> None:
    await show_in_place(interaction, sources.list_sources, interaction.client.web.unsigned, page)


@button("source.zone", owned=True)
async def _switch_zone(pressed: Interaction, zone: str) -> None:
    await save_in_place(pressed, devices.switch_zone, zone_named(zone))


@button("source.connect")
async def _connect(pressed: Interaction, kind: SourceKind = SourceKind.ACTIVITYWATCH) -> None:
    await _add(pressed, kind)


# -- The routes that speak another program's protocol, and the phone's.


class SenderRoutes:
    def __init__(self, bot: Daykeeper) -> None:
        self._app = bot.app
        self._web = bot.web

    async def post_heartbeats(self, request: web.Request) -> web.Response:
        post = await self._web.post_from(await self._editor(request), request)
        machine = storable(unquote_plus(request.headers.get("X-Machine-Name", "")))
        client = coding.Client(machine, request.headers.get("User-Agent", ""))
        beats = await self._read(post, coding.read_beats, client, self._reader(post))
        return await self._web.save(post, lambda ctx: coding.take_beats(ctx, post.source.id, beats), 201)

    async def post_heartbeat(self, request: web.Request) -> web.Response:
        """For the plugins that do without WakaTime's client. One beat gets its own answer."""
        answer = await self.post_heartbeats(request)
        responses = json.loads(answer.text or "")["responses"]
        return web.json_response(responses[0][0], status=responses[0][1]) if len(responses) == 1 else answer

    async def get_status_bar(self, request: web.Request) -> web.Response:
        sender = await self._editor(request)
        return web.json_response(await self._app.ask(sender.member.id, coding.status_bar))

    async def post_phone(self, request: web.Request) -> web.Response:
        post = await self._web.post(request, SourceKind.PHONE)
        events = await self._read(post, read_phone_body, self._reader(post), post.source.name)
        return await self._web.save(post, lambda ctx: devices.take_events(ctx, post.source.id, events))

    async def post_github(self, request: web.Request) -> web.Response:
        post = await self._web.signed_post(request, SourceKind.GITHUB, signatures.check_github)
        event = await self._read(post, read_github, request.headers.get("X-GitHub-Event", ""))
        return await self._web.save(post, lambda ctx: coding.take_github(ctx, post.source.id, event))

    async def post_signed(self, request: web.Request) -> web.Response:
        if challenge := request.headers.get("webhook-challenge"):
            return await self._prove_secret(storable(request.match_info["source"]), challenge)
        post = await self._web.signed_post(request, SourceKind.SIGNED, signatures.check_standard)
        wishes = await self._app.ask(post.member.id, intake.wishes)
        envelope = await self._read(post, read_envelope, self._reader(post), wishes, post.source.name)
        return await self._web.save(post, lambda ctx: envelopes.take_envelope(ctx, post.source.id, envelope))

    async def _prove_secret(self, source_id: str, challenge: str) -> web.Response:
        """Some senders deliver nothing until an endpoint has passed this check."""
        *_, secret = await self._app.db.read(deliveries.identify_signer, source_id, SourceKind.SIGNED)
        proof = signatures.answer_to_challenge(secret, challenge)
        return web.Response(status=204, headers={"webhook-challenge-response": proof})

    async def _editor(self, request: web.Request) -> Sender:
        key = coding.key_in(request.headers.get("Authorization", ""), request.query.get("api_key", ""))
        return await self._web.holder_of(key, request, SourceKind.WAKATIME)

    def _reader(self, post: Post) -> Reader:
        return Reader(post.member.zone, self._app.clock.now())

    async def _read(
        self, post: Post, read: Callable[Concatenate[bytes, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        if len(post.body) <= _OR_BY_KIND.get(post.source.kind, LARGEST_READ_INLINE):
            return read(post.body, *args, **kwargs)
        return await self._app.upload_worker.run(read, post.body, *args, **kwargs)


# -- Reads the posts of paired Discord webhooks, once and in order, also those made while the bot was away.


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
        source = await self._app.db.read(stored_sources.get, source_id)
        if source is None or source.channel_id is None:
            return None
        oldest = discord.utils.time_snowflake(local(self._app.clock.real() - CAUGHT_UP_FOR, "UTC"))
        return Cursor(source.channel_id, max(source.read_until, oldest))

    async def read(self, source_id: str, _: Cursor, history: History) -> None:
        if source := await self._app.db.read(stored_sources.get, source_id):
            async for message in history:
                if message.webhook_id == source.webhook_id:
                    await self._take(source, self._post(message), moves_cursor=True)

    async def refused(self, source_id: str, _: HistoryRefused) -> bool:
        if source := await self._app.db.read(stored_sources.get, source_id):
            await self._app.db.transact(source.member_id, self._fail, source, _NO_HISTORY)
        return True

    def _paired_ids(self) -> Awaitable[list[str]]:
        return self._app.db.read(stored_sources.paired_ids)

    async def _take(self, source: Source, post: ChannelPost, *, moves_cursor: bool) -> None:
        app, sees_content = self._app, self._bot.intents.message_content

        def take(db: Session) -> None:
            ctx = app.context(db, source.member_id)
            if source.webhook_id is None:
                envelopes.pair(ctx, source, post)
            else:  # whatever the cursor says: posts can arrive out of order, and the inbox knows a repeat
                envelopes.take_post(ctx, source, post, sees_content=sees_content)
            if moves_cursor:
                stored_sources.advance_cursor(db, source.id, post.id)

        def fail(db: Session, why: str) -> None:
            self._fail(db, source, why)
            if moves_cursor:
                stored_sources.advance_cursor(db, source.id, post.id)

        try:
            if not await self._may_read(source.member_id, post.channel_id):
                raise NotAllowed("A post came in a channel that you cannot read, so I passed it over.")
            await app.db.transact(source.member_id, take)
        except Refusal as refusal:
            await app.db.transact(source.member_id, fail, str(refusal))

    def _fail(self, db: Session, source: Source, why: str) -> None:
        deliveries.note_failure(self._app.context(db, source.member_id), source.id, why)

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
        return stored_sources.of_webhook(db, post.webhook_id)
    waiting = stored_sources.by_token(db, token_hash(post.pairing_code))
    return [waiting] if waiting and waiting.kind is SourceKind.CHANNEL else []


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Sources())
    routes = SenderRoutes(bot)
    bot.web.add_routes(
        [
            web.post("/wakatime/users/current/heartbeats.bulk", routes.post_heartbeats),
            web.post("/wakatime/users/current/heartbeats", routes.post_heartbeat),
            web.get("/wakatime/users/current/statusbar/today", routes.get_status_bar),
            web.post("/v1/phone", routes.post_phone),
            web.post("/v1/github/{source}", routes.post_github),
            web.post("/v1/signed/{source}", routes.post_signed),
        ]
    )
    await bot.add_cog(cog := ChannelPosts(bot))
    bot.loops["The catching up of channel posts"] = cog.catch_up.run
