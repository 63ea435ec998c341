"""Brings chat messages to their use case, once and in order, also those written while the bot was away."""

import asyncio
import contextlib
import logging
import weakref
from dataclasses import replace

import discord

from bot.access import Access, CannotTell
from bot.app import App
from bot.delivery.courier import Courier, quoted_id
from bot.delivery.outcomes import NETWORK_ERRORS
from bot.delivery.payload import words_only
from bot.formats.phrases import built_in_phrases
from bot.logs import describe
from bot.messages.chat import notices
from bot.messages.chat.compose import help_pointer
from bot.messages.model import Message
from bot.services.chat.replying import Address
from bot.services.flows import chatting
from bot.services.flows.chat_recall import seeks_a_memory
from bot.services.flows.chatting import Heard
from bot.tasks import each_time
from domain.chat.meaning import Gravity
from domain.chat.understand import understand
from domain.refusal import NotAllowed, NotStarted
from domain.text import storable
from domain.time import DAY, MINUTE, instant
from storage import chat, outbox
from storage.errors import SaveFailed, Unreachable

log = logging.getLogger(__name__)

ANSWER_WITHIN = 7 * DAY
ACTS_WITHIN = 15 * MINUTE
# At start, only these members' DMs are looked at. Anyone else's are when they next write.
RECENTLY, MOST_RECENT = 30 * DAY, 1_000
SECONDS_APART = 0.1
_SPOKEN = (0, 19)  # an ordinary message, and a reply


class Listener:
    def __init__(self, app: App, courier: Courier, access: Access) -> None:
        self._app, self._courier, self._access = app, courier, access
        self._turns: weakref.WeakValueDictionary[int, asyncio.Lock] = weakref.WeakValueDictionary()
        self._caught_up: set[int] = set()  # in this gateway session
        self._new_session = asyncio.Event()

    def session_began(self) -> None:
        """A new session gets no replay, so every cursor may now stand before a gap."""
        self._caught_up = set()  # a reading that is under way ends in the old one
        self._new_session.set()

    async def run(self) -> None:
        await each_time(self._new_session, self._catch_up_with_the_recent)

    async def _catch_up_with_the_recent(self) -> None:
        since = self._app.clock.now() - RECENTLY
        for user_id in await self._app.db.read(chat.seen_since, since, MOST_RECENT):
            async with self._turn(user_id):
                await self._catch_up(user_id)
            await asyncio.sleep(SECONDS_APART)

    async def direct_message(self, user_id: int, channel_id: int, message_id: int, text: str) -> None:
        async with self._turn(user_id):
            handled: set[int] = set()
            with contextlib.suppress(Unreachable):
                handled = await self._catch_up(user_id, channel_id, live_id=message_id)
            if message_id not in handled:
                heard = self.heard(channel_id, message_id, text)
                await self._hear(user_id, replace(heard, moves_cursor=user_id in self._caught_up))

    async def mention(
        self, user_id: int, server_id: int, channel_id: int, message_id: int, text: str
    ) -> None:
        async with self._turn(user_id):
            await self._hear(user_id, self.heard(channel_id, message_id, text, public=True), server_id)

    def heard(
        self, channel_id: int, message_id: int, text: str, *, public: bool = False, missed: bool = False
    ) -> Heard:
        clock, text = self._app.clock, storable(text).strip()
        address = Address(
            f"{outbox.ANSWER}:{channel_id}", clock.now() + ANSWER_WITHIN, "", message_id, public or missed
        )
        late = missed and clock.real() - instant(discord.utils.snowflake_time(message_id)) > ACTS_WITHIN
        return Heard(message_id, text, understand(text, built_in_phrases()), address, public, late)

    async def save_or_answer(self, user_id: int, heard: Heard) -> str | None:
        """Saves the message with its reply. Where it cannot, it returns a reply to send directly."""
        app = self._app
        if app.embedder.ready and not heard.public and seeks_a_memory(heard.text, heard.meaning.intent):
            heard = replace(heard, vector=await app.embedder.vector_of(heard.text))
        try:
            await app.db.transact(user_id, lambda db: chatting.hear(app.call(db, user_id), heard))
        except NotStarted:
            return notices.to_a_stranger(heard.meaning.gravity)
        except Exception as error:
            if not isinstance(error, SaveFailed):
                log.exception("A chat message could not be saved")
            try:
                return await app.ask(user_id, chatting.answer_unsaved, heard)
            except Exception:
                return _without_a_database(heard)
        return None

    def _turn(self, user_id: int) -> asyncio.Lock:
        return self._turns.setdefault(user_id, asyncio.Lock())

    async def _hear(self, user_id: int, heard: Heard, server_id: int | None = None) -> None:
        try:
            await self._access.check(user_id, server_id)
        except (NotAllowed, CannotTell) as refusal:
            said = str(refusal) if isinstance(refusal, CannotTell) else None
            direct = help_pointer() if heard.meaning.gravity is Gravity.SELF_HARM else said
        except Unreachable:
            direct = _without_a_database(heard)
        else:
            direct = await self.save_or_answer(user_id, heard)
        if direct and heard.address.channel_id:
            try:  # it quotes the message, which is how a later catch-up knows that it was answered
                payload = words_only(Message(direct, answers=heard.id, quote=True))
                await self._courier.send(heard.address.channel_id, payload, nonce=str(heard.id))
            except (discord.HTTPException, *NETWORK_ERRORS) as error:
                log.warning("A chat message could not be answered: %s", describe(error))

    async def _catch_up(self, user_id: int, channel_id: int | None = None, live_id: int = 0) -> set[int]:
        """Returns the ids that it dealt with. Until it has succeeded, no live message moves the cursor."""
        caught_up = self._caught_up
        conversation = None if user_id in caught_up else await self._app.db.read(chat.conversation, user_id)
        if conversation is None:
            return set()
        try:
            channel_id = channel_id or conversation.dm_channel_id or await self._courier.open_dm(user_id)
            history = [message async for message in self._courier.history(channel_id, conversation.dm_cursor)]
        except (discord.HTTPException, *NETWORK_ERRORS) as error:
            log.warning("A member's DMs could not be caught up: %s", describe(error))
            return set()
        answered = {quoted_id(message) for message in history if str(message["author"]["id"]) != str(user_id)}
        own = [m for m in history if str(m["author"]["id"]) == str(user_id) and m.get("type", 0) in _SPOKEN]
        for message in own:
            if (message_id := int(message["id"])) not in answered:
                heard = self.heard(channel_id, message_id, message["content"], missed=message_id != live_id)
                await self._hear(user_id, replace(heard, moves_cursor=True))
        caught_up.add(user_id)
        # Past our own cards too, or a member who never writes would cost more pages at every start.
        newest = int(history[-1]["id"]) if history else conversation.dm_cursor
        if (newest, channel_id) != (conversation.dm_cursor, conversation.dm_channel_id):
            with contextlib.suppress(SaveFailed):
                await self._app.db.transact(user_id, chat.move_cursor, user_id, channel_id, newest)
        return {int(message["id"]) for message in own}


def _without_a_database(heard: Heard) -> str:
    """Somebody in trouble gets the pointer whatever is broken."""
    pointer = help_pointer() if heard.meaning.gravity is Gravity.SELF_HARM else notices.CANNOT_SAVE
    return f"{pointer}\n{notices.NOT_SAVED}"
