"""Shows one letter once, whatever became of earlier attempts."""

import asyncio
import contextlib
from collections.abc import Iterator
from dataclasses import replace

import discord

from bot.app import App
from bot.delivery.courier import Courier
from bot.delivery.outcomes import ARCHIVED_THREAD, UNKNOWN_MESSAGE
from bot.delivery.payload import prepare
from bot.discord_io.callbacks import callbacks_for
from bot.messages.model import SECRET, Message, from_json
from domain.time import MINUTE, local
from storage import outbox
from storage.errors import Unreachable
from storage.outbox import Delivered, Letter

CLOCK_SKEW = 5 * MINUTE
# Stays under Discord's 50 requests a second even where each message needs two.
SECONDS_APART = 0.045


class NoLongerHeld(Unreachable):
    """The message was erased, or taken over while this process stood still. It is left as it is."""


class Sender:
    """Shows one message once, whatever became of earlier attempts."""

    def __init__(self, app: App, courier: Courier) -> None:
        self._app = app
        self._courier = courier
        self._pace = asyncio.Lock()
        self.secrets: dict[str, str] = {}  # by message id; they are never saved

    async def send(self, letter: Letter) -> Delivered | None:
        if letter.way == outbox.REPLY:
            await self._reply(letter, from_json(letter.body))
            return None
        if letter.way == outbox.ANSWER:
            return await self._answer(letter, from_json(letter.body))
        async with self._pace:
            await asyncio.sleep(SECONDS_APART * self._app.db.peers.share.of)  # the limit is for all together
        sent = await self._post(letter, message := from_json(letter.body))
        # Afterwards, because a new message opens an archived thread, and an edit cannot.
        if message.supersedes and (old := await self._app.db.read(callbacks_for(letter).superseded, letter)):
            with contextlib.suppress(discord.HTTPException):  # the use cases refuse a press on them anyway
                await self._courier.remove_buttons(old)
        return sent

    async def _reply(self, letter: Letter, message: Message) -> None:
        if fallback := message.without_secret:
            if secret := self.secrets.get(letter.id):
                message = replace(message, body=message.body.replace(SECRET, secret))
            elif await self._courier.was_answered(letter.token):
                return  # shown just before a restart; an edit would take the secret away again
            else:
                message = fallback
        await self._courier.reply(letter.token, await prepare(message, self._app.painter))

    async def _answer(self, letter: Letter, message: Message) -> Delivered | None:
        if (private := message.by_dm) and letter.member_id:
            try:
                channel_id = await self._courier.open_dm(letter.member_id)
                await self._send_once(letter, channel_id, private, nonce=f"d{letter.id}")
            except discord.HTTPException:  # it is too urgent to wait for
                message = replace(private, answers=message.answers, quote=message.quote)
        return await self._send_once(letter, letter.target, message)

    async def _post(self, letter: Letter, message: Message) -> Delivered | None:
        db = self._app.db
        earlier = await db.read(outbox.delivered, letter.member_id, letter.destination, letter.slot)
        if letter.slot and earlier:
            payload = await prepare(message, self._app.painter)
            await self._insist_on_holding(letter)
            try:
                with _unless_deleted():  # where the member deleted it, it is not forced on them again
                    await self._courier.edit(earlier, payload)
                return earlier
            except discord.HTTPException as error:
                if error.code != ARCHIVED_THREAD:  # which a new message opens, and an edit cannot
                    raise

        newest = await db.read(outbox.delivered, letter.member_id, letter.destination)
        channel_id = newest.channel_id if newest else await self._channel_of(letter)
        return await self._send_once(letter, channel_id, message)

    async def _send_once(
        self, letter: Letter, channel_id: int, message: Message, nonce: str = ""
    ) -> Delivered | None:
        payload = await prepare(message, self._app.painter)
        # Discord honours a nonce only for "a few minutes", so history is asked first, and the nonce
        # covers a message that is still on its way.
        if letter.first_tried_at:
            tried = discord.utils.time_snowflake(local(letter.first_tried_at - CLOCK_SKEW, "UTC"))
            newest = await self._app.db.read(callbacks_for(letter).newest, letter)
            after = max(message.answers or tried, newest.message_id if newest else 0)
            if found := await self._courier.find(channel_id, after, payload):
                return found
        await self._insist_on_holding(letter)
        with _unless_deleted():  # the nonce named a message that arrived and has been deleted since
            return await self._courier.send(channel_id, payload, nonce or letter.id)
        return None

    async def _insist_on_holding(self, letter: Letter) -> None:
        """The last thing before the request, because the pace and the picture may have taken long."""
        if not await self._app.db.read(outbox.is_held, letter.id):
            raise NoLongerHeld

    async def _channel_of(self, letter: Letter) -> int:
        if letter.way == outbox.OWNER:
            return await self._courier.open_dm_with_owner()
        return await self._courier.open_dm(letter.target) if letter.way == outbox.DM else letter.target


@contextlib.contextmanager
def _unless_deleted() -> Iterator[None]:
    try:
        yield
    except discord.NotFound as error:
        if error.code != UNKNOWN_MESSAGE:
            raise
