"""Chat by DM, mention and `/chat`, with its buttons and a server's choice of audience."""

import contextlib
import logging
import re
from dataclasses import replace
from typing import Literal, cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import responding, settings
from bot.chat.deciding import Decision, decide
from bot.chat.message import IncomingMessage, ReplyAddress, classified
from bot.chat.model_runner import ModelRunner
from bot.core import follow_ups
from bot.core.app import App
from bot.core.logs import describe
from bot.core.messages import Message
from bot.discord_io.access import Access, CannotTell
from bot.discord_io.answering import acknowledge, one_line, reference_to, save, show, tell
from bot.discord_io.api import NETWORK_ERRORS, DiscordApi, quoted_id
from bot.discord_io.buttons import button
from bot.discord_io.catch_up import CatchUp, Cursor, History, HistoryRefused, is_written_by_a_person
from bot.discord_io.client import Daykeeper, Interaction
from bot.discord_io.payload import words_only
from bot.memory.embedder import embedder_of
from bot.rooms.actions import leaderboard
from cogs.rooms import drop_leavers
from domain.chat.severity import Severity
from domain.chat.turns import PRIVATE, Step
from domain.refusal import NotAllowed, NotStarted
from domain.rooms import BoardPeriod
from domain.text import storable
from domain.time import DAY, instant
from storage import chat, outbox, servers
from storage.deals import deals
from storage.errors import SaveFailed, Unreachable

log = logging.getLogger(__name__)

ANSWER_WITHIN = 7 * DAY
# At start, only these members' DMs are looked at. Anyone else's are when they next write.
RECENTLY, MAX_RECENT = 30 * DAY, 1_000


class ChatListener:
    """Brings chat messages to their use case, once and in order, also DMs written while the bot was away."""

    def __init__(self, app: App, api: DiscordApi, access: Access) -> None:
        self._app, self._api, self._access = app, api, access
        self.catch_up: CatchUp[int] = CatchUp(api, self, "A member's DMs")  # by member
        self._arrived: dict[int, IncomingMessage] = {}  # the live DM that waits for a member's catching up

    def session_began(self) -> None:
        since = self._app.clock.now() - RECENTLY
        self.catch_up.mark_all_behind()
        self.catch_up.read_all_soon(lambda: self._app.db.read(chat.seen_since, since, MAX_RECENT))

    async def direct_message(self, user_id: int, channel_id: int, message_id: int, text: str) -> None:
        async with self.catch_up.lock(user_id):
            self._arrived[user_id] = self._incoming(channel_id, message_id, text)
            try:
                with self.catch_up.retrying_later(user_id):
                    await self.catch_up.read_missed(user_id)
            finally:
                unanswered = self._arrived.pop(user_id, None)
            if unanswered:
                await self._hear(
                    user_id, replace(unanswered, moves_cursor=self.catch_up.is_caught_up(user_id))
                )

    async def mention(
        self, user_id: int, server_id: int, channel_id: int, message_id: int, text: str
    ) -> None:
        message = self._incoming(channel_id, message_id, text, quote=True)
        async with self.catch_up.lock(user_id):
            await self._hear(user_id, replace(message, place=channel_id, server_id=server_id))

    async def interaction(self, user_id: int, message: IncomingMessage) -> Message | None:
        """For `/chat`, and for a button under a reply. As `_save_or_answer`."""
        async with self.catch_up.lock(user_id):
            return await self._save_or_answer(user_id, await classified(embedder_of(self._app), message))

    async def cursor(self, user_id: int) -> Cursor | None:
        if (conversation := await self._app.db.read(chat.conversation, user_id)) is None:
            return None
        arrived = self._arrived.get(user_id)
        channel_id = arrived.address.channel_id if arrived else conversation.dm_channel_id
        return Cursor(channel_id or await self._api.open_dm(user_id), conversation.dm_cursor)

    async def read(self, user_id: int, cursor: Cursor, history: History) -> None:
        messages, arrived = [message async for message in history], self._arrived.get(user_id)
        answered = {quoted_id(message) for message in messages if message.author.id != user_id}
        for message in filter(is_written_by_a_person, messages):
            missed = arrived is None or message.id != arrived.id
            if message.id not in answered:
                found = self._incoming(cursor.channel_id, message.id, message.content, quote=missed)
                written_at = instant(message.created_at) + self._app.clock.offset if missed else None
                await self._hear(user_id, replace(found, moves_cursor=True, written_at=written_at))
            if not missed:
                del self._arrived[user_id]
        # Past our own cards too, or a member who never writes would cost more pages at every start.
        newest = messages[-1].id if messages else cursor.read_up_to
        with contextlib.suppress(SaveFailed):
            saved = await self._app.db.read(chat.conversation, user_id)
            if saved and (saved.dm_channel_id, saved.dm_cursor) != (cursor.channel_id, newest):
                await self._app.db.transact(user_id, chat.move_cursor, user_id, cursor.channel_id, newest)

    async def refused(self, _: int, refusal: HistoryRefused) -> bool:
        log.warning("A member's DMs could not be caught up: %s", describe(refusal.__cause__ or refusal))
        return False

    def _incoming(
        self, channel_id: int, message_id: int, text: str, *, quote: bool = False
    ) -> IncomingMessage:
        stale_at = self._app.clock.now() + ANSWER_WITHIN
        address = ReplyAddress(f"{outbox.ANSWER}:{channel_id}", stale_at, "", message_id, quote)
        return IncomingMessage(message_id, storable(text).strip(), address)

    async def _save_or_answer(self, user_id: int, message: IncomingMessage) -> Message | None:
        """Saves the message with its reply. Where it cannot, it returns a reply to send directly."""
        app, decision = self._app, None
        try:
            decision = await app.ask(user_id, decide, message)
            await self._drop_leavers(user_id, decision)
            await app.db.transact(
                user_id, lambda db: responding.respond(app.context(db, user_id), message, decision)
            )
        except NotStarted:
            return settings.to_a_stranger(message.severity)
        except Exception as error:
            if not isinstance(error, SaveFailed):
                log.exception("A chat message could not be saved")
            with contextlib.suppress(Exception):
                if decision:
                    return await app.ask(user_id, responding.answer_unsaved, message, decision)
            return _without_a_database(message)
        return None

    async def _drop_leavers(self, user_id: int, decision: Decision) -> None:
        for step in decision.parts:
            if isinstance(step, Step) and step.action == leaderboard.name:
                server_id, period = step.arguments["server_id"], BoardPeriod(step.arguments["period"])
                await drop_leavers(self._app, self._api, user_id, server_id, period, 0)

    async def _hear(self, user_id: int, message: IncomingMessage) -> None:
        message = await classified(embedder_of(self._app), message)
        try:
            await self._access.check(user_id, message.server_id)
        except (NotAllowed, CannotTell) as refusal:
            said = Message(str(refusal)) if isinstance(refusal, CannotTell) else None
            direct = settings.where_to_get_help() if message.severity is Severity.SELF_HARM else said
        except Unreachable:
            direct = _without_a_database(message)
        else:
            direct = await self._save_or_answer(user_id, message)
        if direct and message.address.channel_id:
            await self._send_directly(user_id, message.address.channel_id, message, direct)

    async def _send_directly(
        self, user_id: int, channel_id: int, message: IncomingMessage, reply: Message
    ) -> None:
        if message.public and message.severity is Severity.SELF_HARM:
            with contextlib.suppress(discord.HTTPException, *NETWORK_ERRORS):
                private = await self._api.open_dm(user_id)
                await self._api.send(private, words_only(reply), nonce=f"d{message.id}")
                reply = Message(settings.SENT_BY_DM)
        try:  # it quotes the message, which is how a later catch-up knows that it was answered
            payload = words_only(replace(reply, answers=message.id, quote=True))
            await self._api.send(channel_id, payload, nonce=str(message.id))
        except (discord.HTTPException, *NETWORK_ERRORS) as error:
            log.warning("A chat message could not be answered: %s", describe(error))


def _without_a_database(message: IncomingMessage) -> Message:
    """Somebody in trouble gets the pointer whatever is broken."""
    in_trouble = {
        Severity.SELF_HARM: settings.where_to_get_help(),
        Severity.DOUBTFUL: settings.GENTLE_QUESTION,
    }
    reply = in_trouble.get(message.severity, Message(settings.CANNOT_SAVE))
    return replace(reply, text=f"{reply.text}\n{settings.NOT_SAVED}")


class Chat(commands.Cog):
    def __init__(self, bot: Daykeeper) -> None:
        self._bot = bot
        self.chat_listener = ChatListener(bot.app, bot.api, bot.access)

    @app_commands.command(description="Say something to me; only you see the answer")
    @app_commands.describe(message="What you want to say")
    async def chat(self, interaction: Interaction, message: app_commands.Range[str, 1, 4_000]) -> None:
        await acknowledge(interaction)
        await _hear(self.chat_listener, interaction, storable(message).strip())

    @app_commands.command(description="Start our conversation afresh")
    async def newchat(self, interaction: Interaction) -> None:
        await save(interaction, settings.start_new_chat)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        bot, author, channel = self._bot, message.author, message.channel
        if author.bot or message.is_system() or bot.stopping or bot.user is None:
            return
        bot.finish_before_stopping()
        text = re.sub(rf"<@!?{bot.user.id}>", " ", message.content)
        if message.guild is None:
            await self.chat_listener.direct_message(author.id, channel.id, message.id, text)
        elif bot.user in message.mentions and await self._admitted(message, message.guild):
            await self.chat_listener.mention(
                author.id, message.guild.id, channel.id, message.id, text.strip() or "hello"
            )

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        if shard_id == 0:  # where DMs arrive
            self.chat_listener.session_began()

    async def _admitted(self, message: discord.Message, guild: discord.Guild) -> bool:
        if await self._bot.app.db.read(deals.in_thread, message.channel.id):  # the deal answers it
            return False
        audience = await self._bot.app.db.read(servers.audience, guild.id)
        places = [message.channel.id, getattr(message.channel, "parent_id", 0)]
        return audience.admits(places, [role.id for role in getattr(message.author, "roles", ())])


@app_commands.guild_only()
@app_commands.default_permissions(manage_guild=True)
class ServerCommands(commands.GroupCog, group_name="server", group_description="How I behave in this server"):
    @app_commands.command(name="chat", description="Where, and for whom, I answer mentions")
    @app_commands.describe(
        channel="Answer only in the channels that are added here",
        role="Answer only the roles that are added here",
        action="Default: allow what you name, or show the present choice",
    )
    async def chat_(
        self,
        interaction: Interaction,
        channel: discord.TextChannel | None = None,
        role: discord.Role | None = None,
        action: Literal["allow", "remove", "everywhere", "off"] | None = None,
    ) -> None:
        # A server can override who sees a command, so the default permission is not enough.
        if interaction.guild_id is None or not interaction.permissions.manage_guild:
            raise NotAllowed("That needs the Manage Server permission.")
        if channel or role or action:
            targets = (channel.id if channel else None, role.id if role else None)
            await save(
                interaction, settings.change_audience, interaction.guild_id, action or "allow", *targets
            )
        else:
            await show(interaction, settings.show_audience, interaction.guild_id)


async def _hear(
    listener: ChatListener, interaction: Interaction, text: str = "", pressed: Step | None = None
) -> None:
    asked = reference_to(interaction, "chat")
    address = ReplyAddress(f"{outbox.REPLY}:{asked.message_id}", asked.expires_at, asked.token)
    message = IncomingMessage(
        asked.id,
        text,
        address,
        place=(interaction.channel_id or PRIVATE) if asked.public else PRIVATE,
        server_id=interaction.guild_id,
        author=one_line(interaction.user.display_name),
        pressed=pressed,
    )
    if direct := await listener.interaction(interaction.user.id, message):
        await tell(interaction, direct)


async def _press(pressed: Interaction, where: str, step: Step) -> None:
    await acknowledge(pressed, in_place=where == "over")
    await _hear(cast(Chat, pressed.client.get_cog("Chat")).chat_listener, pressed, pressed=step)


@button("chat.help")
async def _show_help(pressed: Interaction) -> None:
    """Only the presser sees it, and it needs no database."""
    await acknowledge(pressed)
    await tell(pressed, settings.where_to_get_help())


@button("chat.undo", owned=True)
async def _undo(pressed: Interaction, turn_at: int, where: str) -> None:
    await _press(pressed, where, follow_ups.undo(turn_at))


@button("chat.choose", owned=True)
async def _choose(pressed: Interaction, turn_at: int, where: str, number: int) -> None:
    await _press(pressed, where, follow_ups.choose(turn_at, number))


async def setup(bot: Daykeeper) -> None:
    bot.loops["The model runner"] = ModelRunner(bot.app, bot.api.show_typing).run
    await bot.add_cog(cog := Chat(bot))
    await bot.add_cog(ServerCommands())
    listener = cog.chat_listener
    bot.loops["The catching up of DMs"] = listener.catch_up.run
