"""Asks the model to read a message that the rules could not, and to reword the reply.

It comes before the unit and saves nothing of the message, so after a kill the message is simply read again.
"""

import asyncio
import logging
from dataclasses import replace

from bot import metrics
from bot.app import App
from bot.messages.chat.prompts import Prompt
from bot.messages.deals import prompts
from bot.model import Model, NoAnswer
from bot.services.deals import consulting, hearing
from bot.services.deals.hearing import Said
from domain.deals.meaning import Move, Reading, Topic
from storage.errors import SaveFailed

log = logging.getLogger(__name__)


class Adviser:
    def __init__(self, app: App) -> None:
        self._app = app
        self._model = Model(app.settings)
        self._slots = asyncio.Semaphore(app.settings.llm_concurrency)

    async def improve(self, said: Said) -> Said:
        app = self._app
        table = await app.ask(0, consulting.table_for_model, said) if app.installation.model else None
        if table is None:
            return said
        from bot.formats.deals.model_answers import reading_in, rewording_in

        try:
            if _worth_a_second_look(hearing.read(said.text, table)):
                answer = await self._ask(said, prompts.reading(said.text, table))
                said = replace(said, second_opinion=reading_in(answer, said.text, table))
                _count("deal reading", used=said.second_opinion is not None)
            talk = await app.ask(0, hearing.play_through, said)
            if talk and talk.draft:
                answer = await self._ask(said, prompts.phrasing(said.text, talk.draft))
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

    async def _ask(self, said: Said, prompt: Prompt) -> str:
        app = self._app
        if self._slots.locked():
            raise NoAnswer("it is busy with other deals")
        async with self._slots:
            if not await app.db.transact(None, lambda db: consulting.count_call(app.call(db, 0), said)):
                raise NoAnswer("its calls are used up")
            return await self._model.ask(prompt)


def _worth_a_second_look(reading: Reading) -> bool:
    unanswered = reading.move is Move.QUESTION and set(reading.topics) <= {Topic.OTHER}
    return unanswered or reading.move in (Move.UNCLEAR, Move.SMALL_TALK)


def _count(kind: str, *, used: bool) -> None:
    metrics.MODEL_CALLS.labels(kind, "used" if used else "fell back").inc()
