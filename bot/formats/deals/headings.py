"""Which of a roster's columns holds what, by its heading."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from domain.chat.spelling import fold
from domain.refusal import Refusal
from domain.text import shortened

_PLATFORM = r"youtube|yt|tiktok|instagram|ig|insta|twitch|twitter|x|social"
_VIEWS = (
    r"views?|viewcount|plays|aufrufe|vues|vistas|visualizaciones|reproducciones|visualizacoes|visualizzazioni"
    r"|weergaven|visningar|wyswietlenia|просмотры"
)
_AVERAGE = r"avg|average|mean|median|typical|expected|est|estimated|durchschnitt\w*|moyenne\w*|promedio|media"
_NAME = r"name|nom|nombre|nome|naam|namn|имя"
_CREATOR = r"creators?|influencers?|talent|streamer|youtuber|createur|creador|criador|kol"


class _Heading(NamedTuple):
    choices: list[str]  # words that it may hold, the best first
    barred: str = ""


_HEADINGS = {
    "discord_id": _Heading(
        ["discord (?:user |member )?id|id discord|discordid", "(?:user|member) ?id|snowflake"], _PLATFORM
    ),
    "serial": _Heading(["^(?:creator )?u?id$"]),
    "views": _Heading(
        [
            rf"(?:{_AVERAGE}) (?:\w+ )?(?:{_VIEWS})|(?:{_VIEWS}) (?:\w+ )?(?:{_AVERAGE})|avgviews",
            _VIEWS,
            r"^(?:post|video|reel) \d+$",
            "impressions|reach|reichweite|viewers",
        ],
        "total|lifetime|price|cost|rate|date|url|link|monthly",
    ),
    "engagement": _Heading(
        ["engagement rate|eng rate|er", "engagement|engagementrate|eng|interaktionsrate|engajamento"],
        "total|count",
    ),
    "handle": _Heading(
        ["discord", "handle|user ?name|benutzername|pseudo|usuario|^(?:user|tag|member|account)$"],
        f"{_PLATFORM}|server|invite|link|url",
    ),
    "surname": _Heading(["last name|surname|family name|nachname|apellidos?"]),
    "name": _Heading(
        [
            f"^(?:full |display |first |(?:{_CREATOR}) )?(?:{_NAME})$|^vorname$",
            f"^(?:{_CREATOR})$",
            f"{_NAME}|{_CREATOR}",
            "channel|kanal|handle|username|account|who|person",
        ],
        "campaign|client|brand|manager|agent|agency|url|link|email|type|tier|fee|rate|notes?|id",
    ),
}
_THOUSANDS = r"k|000s?|thousands?|tsd"
_MILLIONS = r"m|mio|millions?"


@dataclass(frozen=True)
class Columns:
    places: dict[str, list[int]]
    headings: list[str]

    def cells(self, kind: str, row: list[str]) -> list[str]:
        return [row[at] for at in self.places.get(kind, ()) if at < len(row) and row[at]]

    def cell(self, kind: str, row: list[str]) -> str:
        return next(iter(self.cells(kind, row)), "")

    @property
    def names_creators(self) -> bool:
        return bool(self.places.keys() & {"name", "handle", "discord_id"})

    @property
    def views_suffix(self) -> str:
        """For a heading such as "Views (K)"."""
        words = _words(self.cell("views", self.headings))
        return "k" if _holds(_THOUSANDS, words) else "m" if _holds(_MILLIONS, words) else ""

    def check_views(self) -> None:
        """Several columns of views are several posts only where they differ by a number."""
        headings = self.cells("views", self.headings)
        if len({re.sub(r"[\d ]", "", _words(heading)) for heading in headings}) > 1:
            first, second = (shortened(heading, 40) for heading in headings[:2])
            raise Refusal(f'Both "{first}" and "{second}" could hold the views. Keep one of these columns.')


def columns_in(row: list[str]) -> Columns:
    free = {at: _words(cell) for at, cell in enumerate(row) if 0 < len(cell) <= 60}
    places = {}
    for kind, (choices, barred) in _HEADINGS.items():
        allowed = {at: words for at, words in free.items() if not (barred and _holds(barred, words))}
        for choice in choices:
            if found := [at for at, words in allowed.items() if _holds(choice, words)]:
                places[kind] = found
                free = {at: words for at, words in free.items() if at not in found}
                break
    return Columns(places, row)


def _words(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])(?!Tube|Tok)", " ", heading)
    return " ".join(re.findall(r"[^\W\d_]+|\d+s?", fold(spaced)))


def _holds(choices: str, words: str) -> bool:
    return bool(re.search(rf"\b(?:{choices})\b", words))
