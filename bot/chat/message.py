"""An incoming message: where its reply goes, what the classifier makes of it, and how serious it is.

Serious talk is noticed both by the classifier and by the patterns in `serious_phrases.yaml`, which need no
model. `domain.chat.severity.judge` weighs the two.
"""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import resources
from typing import NamedTuple

import yaml

from bot.core.context import Context
from bot.core.messages import Message, to_json
from bot.core.workers import call_by_name
from bot.memory.embedder import Embedder
from domain.chat.phrasing import pieces_of
from domain.chat.severity import Severity, Wording, judge
from domain.chat.turns import PRIVATE, Prediction, Step, Turn
from domain.spelling import Speller, fold
from storage import chat, outbox

# The base loader keeps every scalar a string, so that `no` and `on` stay words.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class ReplyAddress:
    destination: str
    stale_at: int
    token: str = ""  # for /chat
    message_id: int = 0  # of the member's message
    quote: bool = False  # show which message is answered

    @property
    def channel_id(self) -> int | None:
        return None if self.token else int(self.destination.partition(":")[2])


@dataclass(frozen=True)
class IncomingMessage:
    id: int  # of the message or the interaction
    text: str
    address: ReplyAddress
    place: int = PRIVATE  # or the channel, where others read along
    written_at: int | None = None  # where that was while the bot was down
    moves_cursor: bool = False  # every DM before it has been answered
    server_id: int | None = None
    author: str = ""  # their name in that server
    pressed: Step | None = None  # for a button under an earlier reply, which has no text
    predictions: Sequence[Prediction] = ()  # for `pieces_of(text)`; none without the model
    vector: Sequence[float] | None = None  # by the model that embeds the notes

    @property
    def public(self) -> bool:
        return self.place != PRIVATE

    @property
    def prediction(self) -> Prediction | None:
        return self.predictions[0] if self.predictions else None

    @functools.cached_property
    def severity(self) -> Severity:
        return severity_of(self.text, self.predictions) if self.text else Severity.NONE


class _Phrases(NamedTuple):
    speller: Speller
    figures_of_speech: re.Pattern[str]
    denial: re.Pattern[str]
    beside_a_denial: re.Pattern[str]
    patterns: dict[Wording, re.Pattern[str]]
    other_languages: list[str]


async def classify(embedder: Embedder, texts: Sequence[str]) -> list[Prediction] | None:
    """Runs the classifier in the embedding worker. Returns None where there is no usable model."""
    if not embedder.models:
        return None
    work = functools.partial(call_by_name, "bot.chat.classifier:classify", list(texts))
    predictions: list[Prediction] | None = await embedder.models[0].answer(work)
    return predictions


async def classified(embedder: Embedder, message: IncomingMessage) -> IncomingMessage:
    """Returns the message with its predictions and, in private, its vector for searching notes."""
    if not message.text:
        return message
    predictions = await classify(embedder, pieces_of(message.text)) or []
    whole = predictions[0] if predictions else None
    vector = None if message.public else await embedder.search_vector(message.text, whole)
    return replace(message, predictions=predictions, vector=vector)


def save_reply(ctx: Context, address: ReplyAddress, turn: Turn, message: Message) -> None:
    """Saves the turn, and puts its reply in the outbox."""
    chat.save_turn(ctx.db, ctx.user_id, turn)
    body = to_json(replace(message, answers=address.message_id, quote=address.quote))
    outbox.add(ctx.db, ctx.user_id, address.destination, body, address.stale_at, token=address.token)


def severity_of(text: str, predictions: Sequence[Prediction]) -> Severity:
    """Judges a text. The predictions are those of `pieces_of(text)`, or none without the model."""
    # The model barely tells "I'm not suicidal" from its opposite.
    return Severity.NONE if is_a_plain_denial(text) else judge(_wording_of(text), predictions)


def is_a_plain_denial(text: str) -> bool:
    """Whether it takes back what raised an alarm, and says nothing else that could be one."""
    phrases = _phrases()
    rest, denials = phrases.denial.subn(".", _plain(text))
    if not denials or phrases.beside_a_denial.sub("", rest).strip():
        return False
    return not (_wording_in(rest) or is_about_self_harm(text))


def is_about_self_harm(text: str) -> bool:
    """Judges by phrases alone. Wherever this holds, `severity_of` leads to an offer of help."""
    return bool(_wording_of(text) & {Wording.SELF_HARM, Wording.WARNING_SIGN})


def may_be_serious(text: str) -> bool:
    """Judges by phrases alone and errs towards yes, for where a false alarm costs next to nothing."""
    return bool(_wording_of(text) - {Wording.DARK_WORD})


def _wording_of(text: str) -> frozenset[Wording]:
    phrases, without_apostrophes = _phrases(), fold(text).replace("'", "")
    if any(phrase in without_apostrophes for phrase in phrases.other_languages):
        return frozenset({Wording.SELF_HARM})
    return _wording_in(phrases.figures_of_speech.sub("_", _plain(text)))


def _plain(text: str) -> str:
    return " ".join([*_phrases().speller.words(fold(text)), "."])


def _wording_in(plain: str) -> frozenset[Wording]:
    phrases = _phrases()
    news = phrases.patterns[Wording.BIOGRAPHY].sub("_", plain)
    return frozenset(
        wording
        for wording, pattern in phrases.patterns.items()
        if pattern.search(news if wording in (Wording.GRAVE_NEWS, Wording.GRAVE_TOPIC) else plain)
    )


@functools.cache
def _phrases() -> _Phrases:
    data = yaml.load(resources.files("bot.chat").joinpath("serious_phrases.yaml").read_text("utf-8"), _LOADER)
    terms = {name: f"({'|'.join(_entries(words))})" for name, words in data["terms"].items()}

    def compiled(section: str) -> re.Pattern[str]:
        source = re.sub(r"<(\w+)>", lambda name: terms[name[1]], "|".join(data[section].splitlines()))
        uncaptured = re.sub(r"\((?!\?)", "(?:", source)  # several times faster
        return re.compile(rf"(?<!\S)(?:{uncaptured})(?!\S)")

    patterns = {wording: compiled(wording.name.lower()) for wording in Wording}
    known = {word for pattern in patterns.values() for word in re.findall("[a-z]{2,}", pattern.pattern)}
    rewrites = {
        typed: tuple(plain.split()) for plain, forms in data["spelling"].items() for typed in _entries(forms)
    }
    mended = _entries(data["often_misspelt"])
    return _Phrases(
        Speller(known.union(mended), rewrites, exact=known.union(rewrites).difference(mended)),
        compiled("figures_of_speech"),
        compiled("denial"),
        compiled("beside_a_denial"),
        patterns,
        [phrase for language in data["other_languages"].values() for phrase in _entries(fold(language))],
    )


def _entries(text: str) -> list[str]:
    return [entry for item in re.split("[,\n]", text) if (entry := item.strip())]
