"""What chat asks of the notes: the answer to a question, a day's agenda, and what a statement updates.

Nothing here writes. A vector must be by the model that embeds the notes; without one, words decide.
"""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from bot.core.context import Context
from bot.memory import search
from bot.memory.search import cosines_to
from domain.memory import ranking, scoring, updates
from domain.memory.notes import Memory
from domain.memory.ranking import Fit
from domain.memory.scoring import read_query
from domain.memory.updates import Likelihood, facts_in, topic_asked_for, without_lead_in
from domain.memory.words import base, words_of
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


class NotesAnswer(NamedTuple):
    memories: list[Memory]
    sure: bool


class Update(NamedTuple):
    old: Memory
    text: str
    sure: bool


class _Found(NamedTuple):
    memory: Memory
    fit: Fit


def answer_to(ctx: Context, question: str, vector: Vector) -> NotesAnswer:
    """One or two notes where it is sure, else up to three that may be it, or none."""
    asked = search.asked_about(ctx, question)
    words = telling(ctx, asked.rest if asked else question)
    if asked and _OF_ANY_PLAN.issuperset(words):
        return _agenda(ctx, question, asked)
    found = _best(ctx, question, words, _cosines(ctx, vector))
    found = _on_those_days(ctx, found, asked) if asked else found
    read = [each.memory for each in found]
    if holding := _on_topic(ctx, topic_asked_for(question), read):
        return NotesAnswer(holding, sure=True)
    # A note and the one that replaced it are one answer, and no rivals.
    answers: dict[int, tuple[list[Memory], Fit]] = {}
    for memory, fit in found:
        standing = _as_it_stands(ctx, memory, words, read)
        answers.setdefault(standing[0].id, (standing, fit))
    ranked = [fit for _, fit in answers.values()]
    sure = ranking.sure_of(question, ranked)
    chosen = list(answers.values())[: sure or ranking.plausible(question, len(words), ranked)]
    shown = {memory.id: memory for standing, _ in chosen for memory in standing}
    return NotesAnswer(list(shown.values())[:MAX_SHOWN], bool(sure))


def about_days(ctx: Context, first: date, last: date) -> list[Memory]:
    """The notes that speak of a day in this range and still hold, the earliest day first."""
    return [
        memory
        for memory in search.speaking_of(ctx, (first, last))
        if not memory.superseded
        and (not memory.outdated or search.names(ctx, _still_true(memory), (first, last)))
    ]


def near(ctx: Context, text: str, vector: Vector, limit: int) -> list[Memory]:
    """The notes that a few words may mean, the replaced ones too."""
    words = telling(ctx, text)
    found = _best(ctx, text, words, _cosines(ctx, vector))
    count = ranking.plausible(f"my {text}", len(words), [each.fit for each in found])
    return [each.memory for each in found[: min(count, limit)]]


def updated_by(ctx: Context, statement: str, vector: Vector) -> Update | None:
    """The note to which a statement gives a new value."""
    text = without_lead_in(statement)
    if not updates.is_statement(text):
        return None
    said, cosines = updates.facts_said(text), _cosines(ctx, vector)
    read = [each.memory for each in _best(ctx, text, telling(ctx, text), cosines)]
    read += [memory for fact in said for memory in memories.about(ctx.db, ctx.user_id, fact.topic, 1)]
    current = {memory.id: _checked(ctx, memory, read) for memory in read if not memory.superseded}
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


def telling(ctx: Context, text: str) -> list[str]:
    return [word for word in read_query(text, ctx.now, ctx.member.zone).telling if word not in _UNSAID]


def _cosines(ctx: Context, vector: Vector) -> Mapping[int, float]:
    return ranking.relative(cosines_to(ctx, vector))


def _best(ctx: Context, text: str, words: Sequence[str], cosines: Mapping[int, float]) -> list[_Found]:
    terms = index.Terms(ctx.db, ctx.user_id)
    fits = ranking.fits(text, [scoring.loosely(word, terms) for word in words], cosines)
    ids = heapq.nlargest(MAX_READ, fits, key=lambda memory_id: (fits[memory_id].score, memory_id))
    return [_Found(memory, fits[memory.id]) for memory in memories.by_ids(ctx.db, ctx.user_id, ids)]


def _agenda(ctx: Context, question: str, asked: search.DayQuestion) -> NotesAnswer:
    """For a question that names nothing but days. What was written then may tell what happened."""
    if not ranking.asks_for_plans(question):
        return NotesAnswer([], sure=False)
    named = about_days(ctx, *asked.days)
    written = search.written_on(ctx, asked.days, MAX_SHOWN) if asked.is_past and not named else []
    return NotesAnswer((named or written)[:MAX_SHOWN], sure=bool(named))


def _on_those_days(ctx: Context, found: Sequence[_Found], asked: search.DayQuestion) -> list[_Found]:
    """A note about other days is never the sure answer, and none at all once they are over."""
    kept = []
    today = local(ctx.now, ctx.member.zone).date()
    for memory, fit in found:
        named = search.named_by(ctx, memory, asked.days)
        if search.overlapping(named, asked.days):
            kept.append(_Found(memory, replace(fit, score=fit.score + ranking.LEAD * (fit.share > 0))))
        elif not named:
            kept.append(_Found(memory, fit))
        elif search.may_recur(memory, asked) or (
            fit.share and max(last for _, last in named) >= min(today, asked.days[0])
        ):
            kept.append(_Found(memory, replace(fit, names_it=False)))
    return sorted(kept, key=lambda each: each.fit.score, reverse=True)


def _on_topic(ctx: Context, topic: str, read: Sequence[Memory]) -> list[Memory]:
    """The notes that give the fact as it is now: two after "Both are true"."""
    if not topic:
        return []
    known = {m.id: m for m in (*memories.about(ctx.db, ctx.user_id, topic, 1), *read)}.values()
    holding = [m for m in known if topic in _topics(m) and not _successor(ctx, m, topic, read)]
    return [_checked(ctx, memory, read) for memory in sorted(holding, key=_order, reverse=True)[:2]]


def _as_it_stands(ctx: Context, memory: Memory, words: Sequence[str], read: Sequence[Memory]) -> list[Memory]:
    """What replaced it comes first. The old note stays only for what is asked and it alone says."""
    memory = _checked(ctx, memory, read)
    if not (memory.superseded or memory.outdated):
        return [memory]
    facts = facts_in(memory.text)
    asked = max(facts, key=lambda fact: (len(_held(words, fact.text)), fact.text not in memory.outdated))
    newer = _successor(ctx, memory, asked.key if len(facts) > 1 else memory.topic or asked.key, read)
    if newer is None:
        return [memory]
    return [newer, memory] if _held(words, asked.text) - _held(words, newer.text) else [newer]


def _checked(ctx: Context, memory: Memory, read: Sequence[Memory]) -> Memory:
    """A note is stored under one topic, so a change to another of its facts shows only here."""
    facts = facts_in(memory.text)
    outdated = tuple(fact.text for fact in facts if _successor(ctx, memory, fact.key, read))
    if len(outdated) == len(facts):
        return replace(memory, superseded=True, outdated=())
    return replace(memory, outdated=outdated)


def _successor(ctx: Context, memory: Memory, topic: str, read: Sequence[Memory]) -> Memory | None:
    # A note without a stored topic replaces nothing: the member may have said that both are true.
    later = [
        other for other in read if other.topic and _order(other) > _order(memory) and topic in _topics(other)
    ]
    later += [
        other for other in memories.about(ctx.db, ctx.user_id, topic, 1) if _order(other) > _order(memory)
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
