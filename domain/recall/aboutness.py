"""Whether a memory is clearly about a text. Chat forgets by this, so a miss is better than a guess."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from domain.memory.model import Memory
from domain.recall import lexicon
from domain.recall.forms import listed
from domain.recall.matches import Match
from domain.recall.words import words_of

MOST_OF_IT = 0.6
SAME_MEANING, LIKE_MEANING = 0.7, 0.6  # cosines


def candidates(telling: Sequence[Match], cosines: Mapping[int, float]) -> dict[int, float]:
    """By id, with a score that grows with the words held and their rarity."""
    scores: dict[int, float] = defaultdict(float)
    for match in telling:
        for memory_id, closeness in match.closeness.items():
            scores[memory_id] += closeness + 1 / (1 + len(match.holders))
    for memory_id, cosine in cosines.items():
        if memory_id in scores or cosine >= SAME_MEANING:
            scores[memory_id] += cosine
    return scores


def is_clear(memory: Memory, telling: Sequence[Match], cosine: float) -> bool:
    """It has most of the text's telling words, or the text has half of its own, or both mean the same."""
    held = sum(memory.id in match.holders for match in telling)
    if cosine >= (LIKE_MEANING if held else SAME_MEANING):
        return True
    own = set(words_of(memory.text)) - listed(lexicon.STOP_WORDS) - listed(lexicon.WEAK_WORDS)
    return held >= MOST_OF_IT * len(telling) or held >= max(2, len(own) / 2)
