"""Which memories were said by somebody whom the query names."""

from collections import Counter
from collections.abc import Sequence

from domain.recall import forms
from domain.recall.matches import Match
from domain.recall.timeline import Timeline

# With fewer, "Word:" is a label, and a name before a comma is chance.
LEAST_SPOKEN, LEAST_ADDRESSED = 5, 4
SHORTEST_DIALOGUE = 6
FIRST_NAMED, ALSO_NAMED = 1.9, 1.4  # the first is mostly the one who did or said it


def said_by(match: Match, timeline: Timeline) -> set[int]:
    """Empty unless the word names one who takes part in the talk."""
    signed = {memory_id for memory_id, closeness in match.spoken_by.items() if closeness == forms.SAME}
    if len(signed) >= LEAST_SPOKEN:
        return signed & timeline.place.keys()
    return _answers_to(match.addressed & timeline.place.keys(), timeline)


def boosts(spoken: Sequence[set[int]]) -> dict[int, float]:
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
