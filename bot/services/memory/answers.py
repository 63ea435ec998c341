"""What chat asks of the notes: the answer to a question, a day's agenda, and what a statement updates.

Nothing here writes. A vector must be by the model that embeds the notes; without one, words decide.
"""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from bot.services.call import Call
from bot.services.memory import days
from bot.services.memory.recall import cosines_to
from domain.memory import updates
from domain.memory.model import Memory
from domain.memory.topics import facts_in, topic_asked_for, without_lead_in
from domain.memory.updates import Likelihood
from domain.recall import answering, matches
from domain.recall.answering import Fit
from domain.recall.forms import base
from domain.recall.query import read_query
from domain.recall.words import words_of
from domain.time import local
from storage.memory import index, memories

Vector = Sequence[float] | None

MAX_SHOWN = 3
MAX_READ = 30  # of the best-fitting notes
# "My cat Biscuit" answers "what's my cat's name?" without the word.
_UNSAID = {"called", "whats", "whens", "wheres", "whos", "remind", "recall", "please", "said", "told"}
_OF_ANY_PLAN = frozenset(
    """agenda appointment appointments booked busy calendar coming date day diary due event events free going
    got happened happening note noted notes plan planned plans schedule scheduled stuff supposed""".split()  # noqa: SIM905
)


class Answer(NamedTuple):
    memories: list[Memory]
    sure: bool


class Update(NamedTuple):
    old: Memory
    text: str
    sure: bool


class _Found(NamedTuple):
    memory: Memory
    fit: Fit


def answer_to(call: Call, question: str, vector: Vector) -> Answer:
    """One or two notes where it is sure, else up to three that may be it, or none."""
    asked = days.asked_about(call, question)
    words = telling(call, asked.rest if asked else question)
    if asked and _OF_ANY_PLAN.issuperset(words):
        return _agenda(call, question, asked)
    found = _best(call, question, words, _cosines(call, vector))
    found = _on_those_days(call, found, asked) if asked else found
    read = [each.memory for each in found]
    if holding := _on_topic(call, topic_asked_for(question), read):
        return Answer(holding, sure=True)
    # A note and the one that replaced it are one answer, and no rivals.
    answers: dict[int, tuple[list[Memory], Fit]] = {}
    for memory, fit in found:
        standing = _as_it_stands(call, memory, words, read)
        answers.setdefault(standing[0].id, (standing, fit))
    ranked = [fit for _, fit in answers.values()]
    sure = answering.sure_of(question, ranked)
    chosen = list(answers.values())[: sure or answering.plausible(question, len(words), ranked)]
    shown = {memory.id: memory for standing, _ in chosen for memory in standing}
    return Answer(list(shown.values())[:MAX_SHOWN], bool(sure))


def about_days(call: Call, first: date, last: date) -> list[Memory]:
    """The notes that speak of a day in this range and still hold, the earliest day first."""
    return [
        memory
        for memory in days.speaking_of(call, (first, last))
        if not memory.superseded
        and (not memory.outdated or days.names(call, _still_true(memory), (first, last)))
    ]


def near(call: Call, text: str, vector: Vector, limit: int) -> list[Memory]:
    """The notes that a few words may mean, the replaced ones too."""
    words = telling(call, text)
    found = _best(call, text, words, _cosines(call, vector))
    count = answering.plausible(f"my {text}", len(words), [each.fit for each in found])
    return [each.memory for each in found[: min(count, limit)]]


def updated_by(call: Call, statement: str, vector: Vector) -> Update | None:
    """The note to which a statement gives a new value."""
    text = without_lead_in(statement)
    if not updates.is_statement(text):
        return None
    said, cosines = updates.facts_said(text), _cosines(call, vector)
    read = [each.memory for each in _best(call, text, telling(call, text), cosines)]
    read += [memory for fact in said for memory in memories.about(call.db, call.user_id, fact.topic, 1)]
    current = {memory.id: _checked(call, memory, read) for memory in read if not memory.superseded}
    if any(set(words_of(text)) <= set(words_of(m.text)) and not m.outdated for m in current.values()):
        return None
    likelihoods = {
        memory.id: max(
            (
                updates.likelihood(old, new, statement, cosines.get(memory.id))
                for old in facts_in(memory.text)
                for new in said
                if old.text not in memory.outdated and len(old.text) <= updates.MAX_STATEMENT
            ),
            default=Likelihood.NONE,
        )
        for memory in current.values()
    }
    if not (best := max(likelihoods.values(), default=Likelihood.NONE)):
        return None
    first, *rivals = (memory_id for memory_id, each in likelihoods.items() if each is best)
    return Update(current[first], text, best is Likelihood.SURE and not rivals)


def telling(call: Call, text: str) -> list[str]:
    return [word for word in read_query(text, call.now, call.member.zone).telling if word not in _UNSAID]


def _cosines(call: Call, vector: Vector) -> Mapping[int, float]:
    return answering.relative(cosines_to(call, vector))


def _best(call: Call, text: str, words: Sequence[str], cosines: Mapping[int, float]) -> list[_Found]:
    terms = index.Terms(call.db, call.user_id)
    fits = answering.fits(text, [matches.loosely(word, terms) for word in words], cosines)
    ids = heapq.nlargest(MAX_READ, fits, key=lambda memory_id: (fits[memory_id].score, memory_id))
    return [_Found(memory, fits[memory.id]) for memory in memories.by_ids(call.db, call.user_id, ids)]


def _agenda(call: Call, question: str, asked: days.Asked) -> Answer:
    """For a question that names nothing but days. What was written then may tell what happened."""
    if not answering.asks_for_plans(question):
        return Answer([], sure=False)
    named = about_days(call, *asked.days)
    written = days.written_on(call, asked.days, MAX_SHOWN) if asked.is_past and not named else []
    return Answer((named or written)[:MAX_SHOWN], sure=bool(named))


def _on_those_days(call: Call, found: Sequence[_Found], asked: days.Asked) -> list[_Found]:
    """A note about other days is never the sure answer, and none at all once they are over."""
    kept = []
    today = local(call.now, call.member.zone).date()
    for memory, fit in found:
        named = days.named_by(call, memory, asked.days)
        if days.overlapping(named, asked.days):
            kept.append(_Found(memory, replace(fit, score=fit.score + answering.LEAD * (fit.share > 0))))
        elif not named:
            kept.append(_Found(memory, fit))
        elif days.may_recur(memory, asked) or (
            fit.share and max(last for _, last in named) >= min(today, asked.days[0])
        ):
            kept.append(_Found(memory, replace(fit, names_it=False)))
    return sorted(kept, key=lambda each: each.fit.score, reverse=True)


def _on_topic(call: Call, topic: str, read: Sequence[Memory]) -> list[Memory]:
    """The notes that give the fact as it is now: two after "Both are true"."""
    if not topic:
        return []
    known = {m.id: m for m in (*memories.about(call.db, call.user_id, topic, 1), *read)}.values()
    holding = [m for m in known if topic in _topics(m) and not _successor(call, m, topic, read)]
    return [_checked(call, memory, read) for memory in sorted(holding, key=_order, reverse=True)[:2]]


def _as_it_stands(call: Call, memory: Memory, words: Sequence[str], read: Sequence[Memory]) -> list[Memory]:
    """What replaced it comes first. The old note stays only for what is asked and it alone says."""
    memory = _checked(call, memory, read)
    if not (memory.superseded or memory.outdated):
        return [memory]
    facts = facts_in(memory.text)
    asked = max(facts, key=lambda fact: (len(_held(words, fact.text)), fact.text not in memory.outdated))
    newer = _successor(call, memory, asked.key if len(facts) > 1 else memory.topic or asked.key, read)
    if newer is None:
        return [memory]
    return [newer, memory] if _held(words, asked.text) - _held(words, newer.text) else [newer]


def _checked(call: Call, memory: Memory, read: Sequence[Memory]) -> Memory:
    """A note is stored under one topic, so a change to another of its facts shows only here."""
    facts = facts_in(memory.text)
    outdated = tuple(fact.text for fact in facts if _successor(call, memory, fact.key, read))
    if len(outdated) == len(facts):
        return replace(memory, superseded=True, outdated=())
    return replace(memory, outdated=outdated)


def _successor(call: Call, memory: Memory, topic: str, read: Sequence[Memory]) -> Memory | None:
    # A note without a stored topic replaces nothing: the member may have said that both are true.
    later = [
        other for other in read if other.topic and _order(other) > _order(memory) and topic in _topics(other)
    ]
    later += [
        other for other in memories.about(call.db, call.user_id, topic, 1) if _order(other) > _order(memory)
    ]
    return max(later, key=_order, default=None)


def _still_true(memory: Memory) -> Memory:
    facts = [fact.text for fact in facts_in(memory.text) if fact.text not in memory.outdated]
    return replace(memory, text=". ".join(facts))


def _topics(memory: Memory) -> set[str]:
    return {memory.topic, *(fact.topic for fact in facts_in(memory.text))} - {""}


def _held(words: Sequence[str], text: str) -> set[str]:
    return set(map(base, words)) & set(map(base, words_of(text[: updates.MAX_STATEMENT])))


def _order(memory: Memory) -> tuple[int, int]:
    return memory.at, memory.id
