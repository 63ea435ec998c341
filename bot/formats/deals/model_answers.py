"""What can be used of a model's answer about a deal. Anything doubtful leaves the rules' answer standing."""

import json
import re
from decimal import Decimal
from typing import Any

from bot.formats.deals.creator_messages import amounts_in
from bot.formats.deals.figures import typed_amount
from bot.formats.model_answers import oversteps, reply_in
from domain.deals.meaning import Move, Reading, Table, Topic
from domain.deals.money import currencies_called, written
from domain.refusal import Refusal

MOST_WORDS = 70
# A reply has one job: to be courteous about one amount. None of these belongs in that.
_OUT_OF_PLACE = re.compile(
    r"""\b(?:
    budget|ceiling|cpm|max|limit|cap\b|cap(?:s|ped)\b|highest|final
    |best\ (?:i|we|offer|price)|last\ offer|the\ most
    |(?:any|no|go)\ (?:higher|further|more)|room|flexib|stretch|afford|headroom|leeway|up\ from
    |promis|guarant|assur|commit|bonus|extra|plus|free|gift|sample|includ|throw|addition|also|as\ well|on\ top
    |exclusiv|rights?\b|licen|royalt|commission|affiliat|equity|share|expens|travel
    |cover(?!s\ that)|reimburs|waiv
    |upfront|up\ front|advance|deposit|pay|paid|invoice|future|next
    |long.term|ongoing|renew|again\ (?:in|later)
    |each|per\b|apiece|double|triple|twice|half|percent|video|post|reel|stor(?:y|ies)|stream|deliverab
    |today|tonight|tomorrow|hour|week|month|days?\b|(?:mon|tues|wednes|thurs|fri|satur|sun)day
    |expire|hurry|urgent|deadline|soon|quick|other\ creator|others|competit
    |agreed|accepted|confirmed|signed|approved|locked|a\ deal|done\ deal|binding|contract|will\b|shall\b
    |human|real\ person|not\ a\ bot|my\ name|can(?:no|')t|unable|won't|not\ offer
    )|'ll\b|[%@<>\[\]{}`#]|https?:|www\.|\w\.\w{2,}""",
    re.VERBOSE,
)


def reading_in(answer: str, text: str, table: Table) -> Reading | None:
    """An amount that the creator did not write in figures of their own is only asked back."""
    found = _last_object(answer)
    move, topics = str(found.get("move")).lower(), found.get("topics")
    if move not in list(Move) or move == Move.UNCLEAR:
        return None
    known = (
        tuple(Topic(topic) for topic in topics if topic in list(Topic)) if isinstance(topics, list) else ()
    )
    if move != Move.ASK:
        return Reading(Move(move), topics=known)
    try:
        amount = typed_amount(str(found.get("amount")), "ask", table.currency)
    except Refusal:
        return None
    written_by_them = amount in amounts_in(text) and amount not in (table.our_offer, table.views)
    return Reading(Move.ASK, amount, known) if written_by_them else Reading(Move.UNCLEAR, amount)


def rewording_in(answer: str, draft: str, offer: Decimal, currency: str) -> str | None:
    reply, figure = reply_in(answer, MOST_WORDS), written(offer, currency)
    if reply is None or figure not in reply or oversteps(reply) or set(amounts_in(reply)) != {offer}:
        return None
    rest = " ".join(reply.replace(figure, " ").replace("’", "'").lower().split())
    other_money = any(character.isnumeric() for character in rest) or any(
        currency not in meant
        for word in re.findall(r"\b[A-Z]{3}\b|[^\W\d]{4,}|[^\w\s]", reply.replace(figure, " "))
        if (meant := currencies_called(word))
    )
    keeps_the_button = all(button in reply for button in ("Accept", "Decline") if button in draft)
    return (
        " ".join(reply.split())
        if keeps_the_button and not other_money and not _OUT_OF_PLACE.search(rest)
        else None
    )


def _last_object(answer: str) -> dict[str, Any]:
    """The last, because reasoning comes first and may hold drafts."""
    try:
        return dict(json.loads(re.findall(r"\{[^{}]*\}", answer[-5_000:])[-1], strict=False))
    except (IndexError, RecursionError, ValueError):
        return {}
