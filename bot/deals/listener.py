"""Brings the messages of deal threads to their use case, once and in order, with a model's help if set."""

import asyncio
import logging
import re
from dataclasses import replace
from typing import cast

import discord
from discord.ext import commands

from bot.core import metrics
from bot.core.app import App
from bot.core.language_model import LanguageModel, NoAnswer, Prompt
from bot.deals import creators, failures, reading
from bot.deals.creators import ThreadMessage
from bot.deals.managers import Creator
from bot.deals.setup import Requester
from bot.discord_io.api import DiscordApi
from bot.discord_io.catch_up import CatchUp, Cursor, History, HistoryRefused, is_written_by_a_person
from bot.discord_io.client import Daykeeper
from bot.discord_io.private_api import role_ids
from domain.deals.deal import Deal, Interpretation, Move, Topic
from domain.refusal import NotAllowed
from domain.text import storable
from domain.time import DAY
from storage.deals import campaigns, deals
from storage.errors import SaveFailed

log = logging.getLogger(__name__)

STALE_READ_FOR = 30 * DAY  # at start; an older stale deal's thread is read when somebody next writes in it


# -- Discord's members, as the use cases of deals know them.


def as_requester(member: discord.Member) -> Requester:
    return Requester(
        member.guild.id, roles=role_ids(member), runs_server=member.guild_permissions.manage_guild
    )


def as_creator(member: discord.Member) -> Creator:
    return Creator(member.id, storable(member.display_name))


async def member_called(api: DiscordApi, server_id: int, name: str) -> discord.Member | None:
    """A user name is unique. Any other name counts only where one member has it."""
    found, wanted = await api.search_members(server_id, name), name.casefold()
    by_user_name = [member for member in found if member.name.casefold() == wanted]
    fitting = by_user_name or [member for member in found if wanted in _other_names(member)]
    return fitting[0] if len(fitting) == 1 else None


def _other_names(member: discord.Member) -> list[str]:
    return [name.casefold() for name in (member.nick, member.global_name) if name]


# -- Brings the messages of deal threads to their use case, once and in order, also those written meanwhile.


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
                    deal.server_id, lambda db: creators.hear_edit(app.system_context(db), said, edited_at)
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
        report = failures.thread_gone if refusal.channel_gone else failures.locked_out
        if deal := await self._app.db.read(deals.in_thread, thread_id):
            await self._app.db.transact(deal.server_id, report, self._app.clock.now(), thread_id)
        return False

    def _said(self, thread_id: int, message_id: int, author_id: int, content: str) -> ThreadMessage:
        own_id = self._bot.user.id if self._bot.user else 0
        text = storable(re.sub(rf"<@!?{own_id}>", " ", content)).strip()
        legible = bool(content) or self._bot.intents.message_content
        return ThreadMessage(thread_id, message_id, author_id, text, legible=legible)

    async def _hear(self, deal: Deal, said: ThreadMessage) -> None:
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
            await self._save(deal, replace(said, second_opinion=Interpretation(Move.UNCLEAR)))

    async def _save(self, deal: Deal, said: ThreadMessage) -> None:
        await self._app.db.transact(
            deal.server_id, lambda db: creators.hear(self._app.system_context(db), said)
        )

    async def _manages(self, server_id: int, user_id: int) -> bool:
        member = await self._bot.api.member(server_id, user_id)
        setup = await self._app.db.read(campaigns.get_setup, server_id)
        return bool(member and setup and as_requester(member).manages(setup))


# -- Asks the model to read a message that the rules could not, and to reword the reply.
# -- It comes before the transaction and saves nothing, so after a kill the message is simply read again.


class Adviser:
    def __init__(self, app: App) -> None:
        self._app = app
        self._model = LanguageModel(app.settings)
        self._slots = asyncio.Semaphore(app.settings.llm_concurrency)

    async def improve(self, said: ThreadMessage) -> ThreadMessage:
        app = self._app
        table = (
            await app.db.read(lambda db: creators.table_for_model(app.system_context(db), said))
            if app.installation.model
            else None
        )
        if table is None:
            return said
        from bot.deals.reading import reading_in, rewording_in

        try:
            if _worth_a_second_look(creators.read(said.text, table)):
                answer = await self._ask(said, reading.reading(said.text, table))
                said = replace(said, second_opinion=reading_in(answer, said.text, table))
                _count("deal reading", used=said.second_opinion is not None)
            talk = await app.db.read(lambda db: creators.play_through(app.system_context(db), said))
            if talk and talk.draft:
                answer = await self._ask(said, reading.phrasing(said.text, talk.draft))
                reworded = rewording_in(answer, talk.draft, talk.deal.offer, table.currency)
                said = replace(said, rewordings={talk.draft: reworded} if reworded else {})
                _count("deal reply", used=reworded is not None)
        except NoAnswer as why:
            log.warning("The rules stand in for the model in a deal, because %s", why)
        except SaveFailed:
            raise
        except Exception:
            log.exception("A question for the model could not be put")
        return said

    async def _ask(self, said: ThreadMessage, prompt: Prompt) -> str:
        app = self._app
        if self._slots.locked():
            raise NoAnswer("it is busy with other deals")
        async with self._slots:
            if not await app.db.transact(None, lambda db: creators.count_call(app.system_context(db), said)):
                raise NoAnswer("its calls are used up")
            return await self._model.ask(prompt)


def _worth_a_second_look(reading: Interpretation) -> bool:
    unanswered = reading.move is Move.QUESTION and set(reading.topics) <= {Topic.OTHER}
    return unanswered or reading.move in (Move.UNCLEAR, Move.SMALL_TALK)


def _count(kind: str, *, used: bool) -> None:
    metrics.MODEL_CALLS.labels(kind, "used" if used else "fell back").inc()
