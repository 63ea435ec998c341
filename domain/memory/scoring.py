"""How well each memory fits a query, judged from the index without reading its text."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Protocol

from dateutil.relativedelta import relativedelta

from domain.memory import lexicon, words
from domain.memory.words import ADDRESSED, ASKED, ENDINGS, SPEAKER, fold, is_unspaced, listed, stem, words_of
from domain.reminders import wall_time
from domain.time import DAY, HOUR, local
from domain.when.pieces import MIDNIGHT, MONTH
from domain.when.ranges import EARLIEST, RangeMention, mentions_in

MAX_QUERY = 4_000
MAX_WORDS = 48
WEAK = 0.35

_YEARS_SEARCHED = 10
_OF_A_YEAR = (
    r"\b(?:spring|summer|autumn|fall|winter|half|end|start|beginning|rest|all) (?:of )?(?=(?:19|20)\d\d\b)"
)
# A weekday or a holiday is as likely to be a word of the memory as its date.
_ONLY_A_DATE = rf"\d.*|{MONTH}|today|yesterday|this|last|past|ago|first|(?:day|week|month|year)s?"
_WHEN = r"\b(?:when|how long|(?:what|which) (?:year|month|day|date|week))\b"
_HOW_MANY = r"\bhow (?:many|much|old|long|often|far)\b"
_NAME = r"\b(?:where|who|name|names|called|which|(?:what) (?:city|country|book|movie|game|band|team))\b"


MAX_GUESSES = 30


PAUSE = 3 * HOUR
MAX_SITTING = 40  # a longer talk has moved on to other things


# With fewer, "Word:" is a label, and a name before a comma is chance.
LEAST_SPOKEN, LEAST_ADDRESSED = 5, 4
SHORTEST_DIALOGUE = 6
FIRST_NAMED, ALSO_NAMED = 1.9, 1.4  # the first is mostly the one who did or said it


# The share of a word that goes to the memory so many steps on. A question's words belong to its answer.
FROM_A_STATEMENT = {0: 1.0, 1: 0.4, 2: 0.4, -1: 0.3, -2: 0.25, 3: 0.15, 4: 0.15}
FROM_A_QUESTION = {0: 0.6, 1: 0.85, 2: 0.2, -1: 0.3, 3: 0.25}
REPEATED = 0.15  # what a word counts for again, when several neighbours have it
TOO_COMMON = 500  # a word in more memories says little of their neighbours, and would take long
SITTING = 0.5
NAMED = 0.1  # enough to find what a speaker said, or what names them, where nothing else fits
HAS_EVERY_WORD = 1.4
IN_THE_PERIOD = 1.2
OF_THE_DAYS = 1.5
TOLD_WITHIN = 8 * DAY  # what happened is often told some days later
MEANING = 1.5
NEAR_IN_MEANING = 0.3  # a cosine; below it a memory needs another reason to be found

Scores = dict[int, float]


# -- What a query asks for.


@dataclass(frozen=True)
class QueryPeriod:
    start: int
    end: int


@dataclass(frozen=True)
class Query:
    words: dict[str, float]  # each with its weight, which is 1 for a telling word
    periods: list[QueryPeriod]
    wants_time: bool
    wants_number: bool
    wants_name: bool

    @property
    def telling(self) -> list[str]:
        return [word for word, weight in self.words.items() if weight == 1]


def read_query(text: str, now: int, zone: str) -> Query:
    text = text[:MAX_QUERY]
    folded = fold(text)
    today = local(now, zone).date()
    mentions = mentions_in(re.sub(_OF_A_YEAR, r"\g<0>in ", folded), today)
    named = [mention for mention in mentions if EARLIEST <= mention.days[0] <= today]
    said = " ".join(piece.text for mention in named for piece in mention.pieces)
    of_the_date = [word for word in words_of(said) if re.fullmatch(_ONLY_A_DATE, word)]
    capitals = [word for word in re.findall(r"(?<=\w )\w\w+", text) if word.istitle()]
    names = frozenset(words_of(" ".join(capitals))).difference(of_the_date)
    every = words_of(text)
    # Will and May are names too, unless the whole query is written with capitals.
    kept = [w for w in every if w not in listed(lexicon.STOP_WORDS) or (w in names and len(names) < 3)]
    weights = {word: WEAK if word in of_the_date else _weight(word, len(kept)) for word in kept[:MAX_WORDS]}
    return Query(
        weights or dict.fromkeys(every[:MAX_WORDS], WEAK),
        [period for mention in named for period in _periods(mention, zone)],
        *(bool(re.search(cue, folded)) for cue in (_WHEN, _HOW_MANY, _NAME)),
    )


def _periods(mention: RangeMention, zone: str) -> list[QueryPeriod]:
    """Without a year, a date stands for that of each recent year."""
    first, last = mention.days
    steps = [relativedelta(years=back) for back in range(_YEARS_SEARCHED if mention.is_yearly else 1)]
    return [
        QueryPeriod(wall_time(first - step, 0, zone), wall_time(last - step, MIDNIGHT, zone))
        for step in steps
    ]


def _weight(word: str, among: int) -> float:
    if is_unspaced(word):
        return WEAK if len(word) == 1 and among > 1 else 1
    return WEAK if {word, stem(word)} & listed(lexicon.WEAK_WORDS) else 1


# -- Where each word of a query turns up in one member's memories.


class Vocabulary(Protocol):
    def starting_with(self, prefix: str) -> Iterable[str]: ...
    def holders(self, term: str) -> Iterable[int]: ...


@dataclass
class Match:
    """By the memory's id: how closely it has the word, from 0 to 1."""

    word: str
    closeness: dict[int, float] = field(default_factory=dict)  # the best of the next three
    stated: dict[int, float] = field(default_factory=dict)
    asked: dict[int, float] = field(default_factory=dict)
    spoken_by: dict[int, float] = field(default_factory=dict)
    addressed: set[int] = field(default_factory=set)

    @property
    def holders(self) -> KeysView[int]:
        return self.closeness.keys()


def closely(word: str, vocabulary: Vocabulary) -> Match:
    """The word itself, in any of its forms."""
    return _match(word, _terms(word, words.CLOSE, vocabulary), vocabulary)


def loosely(word: str, vocabulary: Vocabulary) -> Match:
    """Also words of like meaning and, where no memory has this one, what may have been meant."""
    terms = _terms(word, 0, vocabulary)
    if not is_unspaced(word) and max(terms.values(), default=0) < words.SAME_ROOT:
        terms |= sorted(_like(word, word[:1], words.guess, vocabulary))[:MAX_GUESSES]
    return _match(word, terms, vocabulary)


def _terms(word: str, least: float, vocabulary: Vocabulary) -> dict[str, float]:
    terms: dict[str, float] = {}
    for relative, worth in words.relatives(word).items():
        if worth >= least:
            for term, closeness in _like(relative, words.root(relative), words.resemblance, vocabulary):
                if closeness >= (least if relative == word else words.CLOSE):
                    terms[term] = max(terms.get(term, 0), worth * closeness)
    return terms


def _match(word: str, terms: dict[str, float], vocabulary: Vocabulary) -> Match:
    match = Match(word, addressed=set(vocabulary.holders(word + ADDRESSED)))
    for term, closeness in sorted(terms.items(), key=lambda item: item[1]):  # the closest is written last
        where = {ASKED: match.asked, SPEAKER: match.spoken_by}.get(term[-1], match.stated)
        where |= (holders := dict.fromkeys(vocabulary.holders(term), closeness))
        match.closeness |= holders
    return match


def _like(
    word: str, prefix: str, compare: Callable[[str, str], float], vocabulary: Vocabulary
) -> Iterator[tuple[str, float]]:
    for term in vocabulary.starting_with(prefix):
        if term.endswith(ADDRESSED):
            continue
        other = term.rstrip("".join(ENDINGS))
        if (other == word or other not in words.listed(lexicon.STOP_WORDS)) and (
            found := compare(word, other)
        ):
            yield term, found


# -- A member's memories in order, cut into sittings: runs of them that were said together.


class Timeline:
    def __init__(self, moments: Sequence[tuple[int, int]]) -> None:
        """Each moment is a memory's time and id."""
        self.times = [at for at, _ in moments]
        self.ids = [memory_id for _, memory_id in moments]
        self.place = {memory_id: place for place, memory_id in enumerate(self.ids)}
        self.starts: list[int] = []  # of each sitting, its first place
        self.sitting: list[int] = []  # by place
        for place, at in enumerate(self.times):
            if not place or at - self.times[place - 1] > PAUSE or place - self.starts[-1] == MAX_SITTING:
                self.starts.append(place)
            self.sitting.append(len(self.starts) - 1)

    def __len__(self) -> int:
        return len(self.ids)

    def beside(self, memory_id: int, step: int) -> int | None:
        """The memory so many steps on or back, unless a pause comes between."""
        place = self.place[memory_id]
        other = place + step
        near = 0 <= other < len(self.ids) and abs(self.times[other] - self.times[place]) <= PAUSE
        return self.ids[other] if near else None

    def sitting_of(self, memory_id: int) -> int:
        return self.sitting[self.place[memory_id]]

    def turn_of(self, memory_id: int) -> int:
        """How many came before it in its sitting."""
        return self.place[memory_id] - self.starts[self.sitting_of(memory_id)]

    def of_sitting(self, sitting: int) -> list[int]:
        end = self.starts[sitting + 1] if sitting + 1 < len(self.starts) else None
        return self.ids[self.starts[sitting] : end]

    def between(self, start: int, end: int) -> list[int]:
        return self.ids[bisect_left(self.times, start) : bisect_left(self.times, end)]


# -- Which memories were said by somebody whom the query names.


def said_by(match: Match, timeline: Timeline) -> set[int]:
    """Empty unless the word names one who takes part in the talk."""
    signed = {memory_id for memory_id, closeness in match.spoken_by.items() if closeness == words.SAME}
    if len(signed) >= LEAST_SPOKEN:
        return signed & timeline.place.keys()
    return _answers_to(match.addressed & timeline.place.keys(), timeline)


def speaker_boosts(spoken: Sequence[set[int]]) -> dict[int, float]:
    """Given what each speaker said, in the query's order."""
    also = {memory_id: ALSO_NAMED for said in spoken[1:] for memory_id in said}
    return also | dict.fromkeys(spoken[0] if spoken else (), FIRST_NAMED)


def _answers_to(addressed: set[int], timeline: Timeline) -> set[int]:
    """Two who talk take turns, so "Thanks, Ana!" shows which turns of that sitting are Ana's."""
    even_lead: Counter[int] = Counter()
    in_dialogue = [
        one for one in addressed if len(timeline.of_sitting(timeline.sitting_of(one))) >= SHORTEST_DIALOGUE
    ]
    if len(in_dialogue) < LEAST_ADDRESSED:
        return set()
    for memory_id in in_dialogue:
        even_lead[timeline.sitting_of(memory_id)] += 1 if timeline.turn_of(memory_id) % 2 else -1
    return {
        memory_id
        for sitting, lead in even_lead.items()
        for turn, memory_id in enumerate(timeline.of_sitting(sitting))
        if not lead or (turn % 2 == 0) == (lead > 0)
    }


# -- How well each memory fits a query, judged without reading its text. Every statistic is the member's own.


def score(
    query: Query,
    matches: Sequence[Match],
    timeline: Timeline,
    cosines: Mapping[int, float],
    of_the_days: Set[int],
) -> Scores:
    """`of_the_days` are the memories that speak of the days which the query names."""
    spoken = {match.word: said for match in matches if (said := said_by(match, timeline))}
    if len(spoken) == len(matches):  # a name alone is the subject itself
        spoken = {}
    boosts = speaker_boosts(list(spoken.values()))
    subjects = [match for match in matches if match.word not in spoken]
    naming = set(boosts).union(*(match.holders for match in matches if match.word in spoken))
    scores: Scores = defaultdict(float, dict.fromkeys(naming & timeline.place.keys(), NAMED))
    sittings: Scores = defaultdict(float)
    for match in subjects:
        _credit_word(match, query.words[match.word], timeline, scores, sittings)
    _credit_periods(query, timeline, scores)
    for memory_id in of_the_days & timeline.place.keys():
        scores[memory_id] += OF_THE_DAYS * _rarity(len(of_the_days), len(timeline))
    # Straight after a post, the older memories would have a lead over those still without a vector.
    if cosines.keys() == timeline.place.keys():
        _credit_meaning(cosines, set(boosts), timeline, scores)
    for memory_id in scores:
        scores[memory_id] += SITTING * sittings.get(timeline.sitting_of(memory_id), 0)
        scores[memory_id] *= boosts.get(memory_id, 1)
    for memory_id in _with_every_word(query, subjects) & scores.keys():
        scores[memory_id] *= HAS_EVERY_WORD
    return dict(scores)


def _rarity(holders: float, among: int) -> float:
    return math.log(1 + (max(among - holders, 0) + 0.5) / (holders + 0.5))


def _credit_word(match: Match, weight: float, timeline: Timeline, scores: Scores, sittings: Scores) -> None:
    held = {memory_id: match.closeness[memory_id] for memory_id in match.holders & timeline.place.keys()}
    best: Scores = defaultdict(float)
    total: Scores = defaultdict(float)
    in_sitting: Scores = defaultdict(float)
    # A loose match is as common as all the matches together; a close one only as the close ones.
    rarity = {
        level: _rarity(
            sum(closeness >= min(level, words.CLOSE) for closeness in held.values()), len(timeline)
        )
        for level in set(held.values())
    }
    for memory_id, closeness in held.items():
        in_sitting[timeline.sitting_of(memory_id)] += closeness**2
        shares = FROM_A_QUESTION if match.asked.get(memory_id) == closeness else FROM_A_STATEMENT
        for step, share in shares.items() if len(held) <= TOO_COMMON else [(0, shares[0])]:
            if (other := timeline.beside(memory_id, step)) is not None:
                credit = share * closeness * rarity[closeness]
                best[other] = max(best[other], credit)
                total[other] += credit
    for memory_id, credit in best.items():
        scores[memory_id] += weight * (credit + REPEATED * min(credit, total[memory_id] - credit))
    of_sittings = _rarity(sum(min(1, count) for count in in_sitting.values()), len(timeline.starts))
    for sitting, count in in_sitting.items():
        sittings[sitting] += weight * of_sittings * 2 * count / (count + 1)


def _credit_periods(query: Query, timeline: Timeline, scores: Scores) -> None:
    within = {found for period in query.periods for found in timeline.between(period.start, period.end)}
    around = {
        found
        for period in query.periods
        for found in timeline.between(period.start - DAY, period.end + TOLD_WITHIN)
    }
    for memory_id in around:
        rarity = _rarity(len(within), len(timeline)) if memory_id in within else 0
        scores[memory_id] += IN_THE_PERIOD * max(rarity, 0.7 * _rarity(len(around), len(timeline)))


def _credit_meaning(
    cosines: Mapping[int, float], spoken: set[int], timeline: Timeline, scores: Scores
) -> None:
    """By how far a memory stands out from the others, since each model has its own range of cosines."""
    standing: Scores = {}
    # A speaker's name alone brings all that they said nearer to the query.
    for group in (cosines.keys() & spoken, cosines.keys() - spoken):
        if group:
            mean = sum(cosines[memory_id] for memory_id in group) / len(group)
            variance = sum((cosines[memory_id] - mean) ** 2 for memory_id in group) / len(group)
            if len(group) < 5:  # too few to tell what is usual
                mean, variance = min(mean, NEAR_IN_MEANING / 2), 0.01
            spread = max(0.05, math.sqrt(variance))
            standing |= {memory_id: (cosines[memory_id] - mean) / spread for memory_id in group}
    for memory_id, own in standing.items():
        if memory_id in scores or (own > 0 and cosines[memory_id] >= NEAR_IN_MEANING):
            before, after = (standing.get(timeline.beside(memory_id, step) or 0, 0) for step in (-1, 1))
            scores[memory_id] += MEANING * max(0, own + 0.4 * max(0, before) + 0.2 * max(0, after))


def _with_every_word(query: Query, subjects: Sequence[Match]) -> set[int]:
    holders = [
        {
            memory_id
            for memory_id, closeness in (m.stated | m.spoken_by).items()
            if closeness >= words.SAME_ROOT
        }
        for m in subjects
        if query.words[m.word] == 1 or not query.telling
    ]
    return set.intersection(*holders) if holders else set()
