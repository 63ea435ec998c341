"""Finds a member's memories by their words and, given the query's embedding, by their meaning."""

import heapq
from collections.abc import Sequence

from bot.services.call import Call
from domain.memory.model import Memory
from domain.recall import matches, query, ranking, scoring, vectors
from domain.recall.timeline import Timeline
from storage.memory import embeddings, lookup, memories

READ_IN_FULL = 80  # of the best-scoring, beyond those asked for
# With fewer embedded, as straight after a large post, those that are would have an unfair lead.
EMBEDDED_ENOUGH = 0.9


def recall(call: Call, query: str, limit: int, vector: Sequence[float] | None = None) -> list[Memory]:
    """Best first. What was said just before or after a match may be among them."""
    search = _Search(call, query, vector)
    return _with_successors(call, search.best(search.scores, limit))[:limit]


def clearly_about(call: Call, text: str, limit: int, vector: Sequence[float] | None = None) -> list[Memory]:
    """Only memories that themselves match the text well, and so often none."""
    search = _Search(call, text, vector)
    clear = [memory for memory in search.best(search.own_scores(), limit) if search.is_clearly_about(memory)]
    newest = {memory.topic: memory for memory in clear if not memory.superseded}
    return ranking.with_successors(clear, newest)[:limit]


class _Search:
    def __init__(self, call: Call, text: str, vector: Sequence[float] | None) -> None:
        self._call = call
        self._query = query.read(text, call.now, call.member.zone)
        self._timeline = Timeline(lookup.moments(call.db, call.user_id))
        self._matches = matches.find(self._query, lookup.Terms(call.db, call.user_id))
        self._cosines = self._compare(vector) if vector else {}
        self.scores = scoring.score(self._query, self._matches, self._timeline, self._cosines)

    def own_scores(self) -> dict[int, float]:
        """Without the memories that only their neighbours speak for."""
        near = {memory_id for memory_id, cosine in self._cosines.items() if cosine >= ranking.SAME_MEANING}
        own = near.union(*(match.holders for match in self._matches))
        return {memory_id: score for memory_id, score in self.scores.items() if memory_id in own}

    def best(self, scores: dict[int, float], limit: int) -> list[Memory]:
        ids = heapq.nlargest(
            limit + READ_IN_FULL, scores, key=lambda memory_id: (scores[memory_id], memory_id)
        )
        found = memories.by_ids(self._call.db, self._call.user_id, ids)
        return ranking.rank(self._query, found, scores, self._timeline, self._call.now)

    def is_clearly_about(self, memory: Memory) -> bool:
        return ranking.is_clearly_about(self._query, self._matches, memory, self._cosines.get(memory.id, 0))

    def _compare(self, vector: Sequence[float]) -> dict[int, float]:
        cosines: dict[int, float] = {}
        for some in embeddings.of_member(self._call.db, self._call.user_id, len(vector)):
            cosines.update(zip(some, vectors.cosines(vector, list(some.values())), strict=True))
        known = {
            memory_id: cosine for memory_id, cosine in cosines.items() if memory_id in self._timeline.place
        }
        return known if len(known) >= EMBEDDED_ENOUGH * len(self._timeline) else {}


def _with_successors(call: Call, ranked: list[Memory]) -> list[Memory]:
    topics = {memory.topic for memory in ranked if memory.superseded}
    newest = {topic: found for topic in topics for found in memories.about(call.db, call.user_id, topic, 1)}
    return ranking.with_successors(ranked, newest)
