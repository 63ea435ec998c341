"""Finds a member's memories by their words and, given the query's embedding, by their meaning."""

import heapq
from collections.abc import Mapping, Sequence

from bot.services.call import Call
from bot.services.memory import days
from domain.memory.model import Memory
from domain.recall import aboutness, matches, ranking, scoring, vectors
from domain.recall.query import read_query
from domain.recall.timeline import Timeline
from storage.memory import embeddings, index, memories

READ_IN_FULL = 80  # of the best-scoring, beyond those asked for


def recall(call: Call, query: str, limit: int, vector: Sequence[float] | None = None) -> list[Memory]:
    """Best first. What was said just before or after a match may be among them."""
    sought = read_query(query, call.now, call.member.zone)
    terms, timeline = index.Terms(call.db, call.user_id), Timeline(index.moments(call.db, call.user_id))
    words, speaking = list(sought.words), set[int]()
    if asked := days.asked_about(call, query):
        speaking = {memory.id for memory in days.speaking_of(call, asked.days)}
        # An old note's "tomorrow" is another day, however like the query it looks.
        words = [word for word in words if word not in days.RELATIVE & asked.words]
    found = [matches.loosely(word, terms) for word in words]
    scores = scoring.score(sought, found, timeline, cosines_to(call, vector) if words else {}, speaking)
    ranked = ranking.rank(sought, _best(call, scores, limit), scores, timeline, call.now)
    topics = {memory.topic for memory in ranked[:limit] if memory.superseded}
    newest = {topic: new for topic in topics for new in memories.about(call.db, call.user_id, topic, 1)}
    return ranking.with_successors(ranked, newest)[:limit]


def clearly_about(call: Call, text: str, limit: int, vector: Sequence[float] | None = None) -> list[Memory]:
    """Only memories that themselves match the text well, and so often none."""
    words = read_query(text, call.now, call.member.zone).telling
    if not words:
        return []
    terms, cosines = index.Terms(call.db, call.user_id), cosines_to(call, vector)
    telling = [matches.closely(word, terms) for word in words]
    scores = aboutness.candidates(telling, cosines)
    clear = [m for m in _best(call, scores, limit) if aboutness.is_clear(m, telling, cosines.get(m.id, 0))]
    clear.sort(key=lambda memory: scores[memory.id] * ranking.by_clarity(memory, call.now), reverse=True)
    return ranking.with_successors(clear, {m.topic: m for m in clear if not m.superseded})[:limit]


def _best(call: Call, scores: Mapping[int, float], limit: int) -> list[Memory]:
    ids = heapq.nlargest(limit + READ_IN_FULL, scores, key=lambda memory_id: (scores[memory_id], memory_id))
    return memories.by_ids(call.db, call.user_id, ids)


def cosines_to(call: Call, vector: Sequence[float] | None) -> dict[int, float]:
    cosines: dict[int, float] = {}
    if vector:
        for some in embeddings.of_member(call.db, call.user_id, len(vector)):
            cosines.update(zip(some, vectors.cosines(vector, list(some.values())), strict=True))
    return cosines
