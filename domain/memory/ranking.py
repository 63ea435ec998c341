"""Orders the best-scoring memories by their text, and decides which of them answer a question."""

import itertools
import re
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from domain.memory import lexicon
from domain.memory.notes import FIRST_CLARITY, Memory
from domain.memory.scoring import Match, Query, Timeline
from domain.memory.words import CLOSE, fold, listed, split_speaker, words_of

# Factors on a search result's score, once its text has been read.
USUAL_WORDS, MANY_WORDS = 20, 60
LENGTH_EXPONENT = 0.3
FIRST_PERSON, SHARES_A_PHRASE = 1.2, 1.15
OPENS_A_SITTING = 1.1  # news comes first
HAS_THE_TIME, HAS_A_NUMBER, HAS_A_NAME = 1.4, 1.25, 1.15
CLARITY = 0.01  # for each point

# What makes a memory clearly about a text.
CLEAR_SHARE = 0.6  # of the text's telling words
SAME_MEANING, LIKE_MEANING = 0.7, 0.6  # cosines

# What makes a note the answer to a question. These were chosen for the default model, on the tuning sets and
# the public questions of benchmarks/notes.py.
UNRELATED = 0.2  # the most that the default model usually gives a question and a note
ENOUGH_NOTES = 5  # to tell what is usual
# A score is a cosine plus this much for the question's words. Without a cosine, the words count for more.
WORDS, WORDS_ALONE = 0.2, 0.7
# The least score that is shown. Each word is one more chance to resemble a note by accident.
PLAUSIBLE, PER_WORD, MAX_WORDS = 0.22, 0.025, 6
IF_IMPERSONAL, IF_NO_FACT_IS_ASKED = 0.07, 0.06
WITHIN = 0.22  # of the best, for another to be shown beside it
SURE = 0.58
LEAD, LEAD_WITHOUT_WORDS = 0.1, 0.25  # over the next best

_PERSONAL = re.compile(r"\b(?:i|im|my|mine|we|our)\b")
_YOU = re.compile(r"\b(?:you|u|ya|your|ur|yours|yourself)\b")
_YES_OR_NO = re.compile(r"(?:do|does|did|is|are|am|will|should|can) (?!you|u )")
_ADVICE = re.compile(r"why\b|how (?:can|do|would|should|to)\b")
_NAMING = re.compile(r"\b(?:my|our|with) (?=((?:\w+(?:'s)? ?){1,3}))")
# "Do you remember where…" is as much about the member as "where…".
_ASKING = re.compile(
    r"\b(?:(?:do|did|can|could|would|will) )?(?:you|u|ya) (?:\w+ ){0,2}?"
    r"(?:remember|recall|know|tell|remind|find|check|look|show|note|noted|save|saved|wrote|write)\b"
    r"|\b(?:tell|told|say to|said to|give|gave|ask|asked|thank) (?:you|u|ya)\b|\byour (?:notes|memory)\b"
)


@dataclass(frozen=True)
class Fit:
    """How well a note fits a question."""

    score: float
    share: float  # of the question's telling words that it holds
    names_it: bool  # it holds the question's names, and what it calls "my …"


# Ordering search results


def rank(
    query: Query, found: Sequence[Memory], scores: Mapping[int, float], timeline: Timeline, now: int
) -> list[Memory]:
    """Orders the best-scoring memories finally, now that their text has been read."""

    def worth(memory: Memory) -> tuple[float, int, int]:
        prior = _prior(query, memory, timeline.turn_of(memory.id))
        return scores[memory.id] * prior * clarity_factor(memory, now), memory.at, memory.id

    return sorted(found, key=worth, reverse=True)


def with_successors(ranked: Sequence[Memory], newest: Mapping[str, Memory]) -> list[Memory]:
    """Puts each topic's current fact, from `newest`, just above the first result that it replaced."""
    ordered: dict[int, Memory] = {}
    for memory in ranked:
        if memory.superseded and (successor := newest.get(memory.topic)):
            ordered.setdefault(successor.id, successor)
        ordered.setdefault(memory.id, memory)
    return list(ordered.values())


def clarity_factor(memory: Memory, now: int) -> float:
    return 1 + CLARITY * (memory.clarity_at(now) - FIRST_CLARITY)


def _prior(query: Query, memory: Memory, turn: int) -> float:
    """Returns a factor for how much a memory looks like an answer, and like the kind that is wanted."""
    _, said = split_speaker(memory.text)
    words = words_of(said)
    is_number = (word.isdigit() or word in listed(lexicon.NUMBER_WORDS) for word in words)
    signs = (
        (FIRST_PERSON, not listed(lexicon.FIRST_PERSON).isdisjoint(words)),
        (OPENS_A_SITTING, turn < 3),
        (SHARES_A_PHRASE, _shares_a_phrase(query, words)),
        (HAS_THE_TIME, query.wants_time and not listed(lexicon.TIME_WORDS).isdisjoint(words)),
        (HAS_A_NUMBER, query.wants_number and any(is_number)),
        (HAS_A_NAME, query.wants_name and bool(re.search(r"[a-z] \"?[A-Z][a-z]{2}", said))),
    )
    # Small talk is short, and a very long text holds any word by chance.
    prior = (min(len(words) + 4, MANY_WORDS) / USUAL_WORDS) ** LENGTH_EXPONENT
    prior *= min(1, MANY_WORDS / (len(words) + 1)) ** LENGTH_EXPONENT
    for factor, shown in signs:
        prior *= factor if shown else 1
    return float(prior)


def _shares_a_phrase(query: Query, words: Sequence[str]) -> bool:
    roots = [word[:4] for word in words if word not in listed(lexicon.STOP_WORDS)]
    return not set(itertools.pairwise(word[:4] for word in query.words)).isdisjoint(itertools.pairwise(roots))


# Memories that are clearly about a text


def candidates(telling: Sequence[Match], cosines: Mapping[int, float]) -> dict[int, float]:
    """Scores the memories that may be clearly about a text, by the words they hold and their rarity."""
    scores: dict[int, float] = defaultdict(float)
    for match in telling:
        for memory_id, closeness in match.closeness.items():
            scores[memory_id] += closeness + 1 / (1 + len(match.holders))
    for memory_id, cosine in cosines.items():
        if memory_id in scores or cosine >= SAME_MEANING:
            scores[memory_id] += cosine
    return scores


def is_clear(memory: Memory, telling: Sequence[Match], cosine: float) -> bool:
    """Whether a memory has most of a text's telling words, or the text has half of its own, or both agree.

    Chat forgets by this, so a miss is better than a guess.
    """
    held = sum(memory.id in match.holders for match in telling)
    if cosine >= (LIKE_MEANING if held else SAME_MEANING):
        return True
    own = set(words_of(memory.text)) - listed(lexicon.STOP_WORDS) - listed(lexicon.WEAK_WORDS)
    return held >= CLEAR_SHARE * len(telling) or held >= max(2, len(own) / 2)


# Notes that answer a question


def rescale_cosines(cosines: Mapping[int, float]) -> Mapping[int, float]:
    """Moves cosines to the default model's scale. Some models put any two sentences at 0.8."""
    usual = statistics.median(cosines.values()) if len(cosines) >= ENOUGH_NOTES else 0
    if usual <= UNRELATED:
        return cosines
    scale = (1 - UNRELATED) / max(1 - usual, 0.05)
    return {memory_id: UNRELATED + (cosine - usual) * scale for memory_id, cosine in cosines.items()}


def fits(question: str, telling: Sequence[Match], cosines: Mapping[int, float]) -> dict[int, Fit]:
    """Returns, by id, the fit of each note that shares a word or some meaning with the question."""
    shares: dict[int, float] = defaultdict(float)
    for match in telling:
        for memory_id, closeness in match.closeness.items():
            shares[memory_id] += 1 if closeness >= CLOSE else closeness
    naming = _naming_words(question)
    named = [match for match in telling if match.word in naming]
    found = {}
    for memory_id in shares.keys() | {each for each, cosine in cosines.items() if cosine > UNRELATED}:
        share = shares.get(memory_id, 0) / max(1, len(telling))
        score = cosines[memory_id] + WORDS * share if memory_id in cosines else WORDS_ALONE * share
        found[memory_id] = Fit(score, share, all(memory_id in m.holders for m in named))
    # A note that still lacks its vector must not lose to one that holds no more of the words.
    best: dict[float, float] = defaultdict(float)
    for memory_id in found.keys() & cosines.keys():
        best[found[memory_id].share] = max(best[found[memory_id].share], found[memory_id].score)
    for memory_id in found.keys() - cosines.keys():
        if (fit := found[memory_id]).share >= 0.5:
            level = [score for share, score in best.items() if share <= fit.share]
            found[memory_id] = replace(fit, score=max([fit.score, *level]))
    return found


def count_plausible(question: str, words: int, ranked: Sequence[Fit]) -> int:
    """Returns how many of the best are worth showing, for a question with so many telling words."""
    folded = fold(question)
    if _is_to_the_bot(folded):
        return 0
    floor = PLAUSIBLE + PER_WORD * min(words, MAX_WORDS)
    floor += 0 if _PERSONAL.search(folded) else IF_IMPERSONAL
    floor += IF_NO_FACT_IS_ASKED if _YES_OR_NO.match(folded) or _ADVICE.match(folded) else 0
    return sum(fit.score >= max(floor, ranked[0].score - WITHIN) for fit in ranked)


def count_sure(question: str, ranked: Sequence[Fit]) -> int:
    """Returns how many of the best are surely the answer: none, one, or two that hold all its words."""
    folded = fold(question)
    if not ranked or ranked[0].score < SURE or not ranked[0].names_it or _is_to_the_bot(folded):
        return 0
    best, *others = ranked
    # "Do I need an umbrella?" is close to a note about one, which does not answer it.
    asks_for_a_fact = bool(_PERSONAL.search(folded)) and not _YES_OR_NO.match(folded)
    if best.share < (0.5 if asks_for_a_fact else 1):
        return int(asks_for_a_fact and bool(others) and best.score - others[0].score >= LEAD_WITHOUT_WORDS)
    rivals = [f for f in others if f.names_it and f.score > best.score - LEAD and f.share >= best.share]
    if not rivals:
        return 1
    return 2 if best.share == 1 and rivals == others[:1] else 0


def asks_for_plans(question: str) -> bool:
    """Whether a question that holds only a time asks about it, unlike "how are you today?"."""
    folded = fold(question)
    return not _is_to_the_bot(folded) and not re.match(r"how\b|(?:what|which) (?:time|day|date)\b", folded)


def _is_to_the_bot(folded: str) -> bool:
    return bool(_YOU.search(_ASKING.sub("", folded))) and not re.search(r"\b(?:my|our)\b", folded)


def _naming_words(question: str) -> set[str]:
    naming = set(words_of(" ".join(re.findall(r"(?<=[a-z] )[A-Z][a-z]+", question))))
    for phrase in _NAMING.findall(fold(question)):
        for word in words_of(phrase):
            if word in listed(lexicon.STOP_WORDS):
                break
            naming.add(word)
    return naming
