"""Memories in a model's prompt, and the facts that it draws from chat."""

from collections.abc import Sequence
from dataclasses import replace

from bot.formats.memories import memory_of
from bot.messages.memory import replies
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.memory import keeping
from bot.services.memory.recall import clearly_about, recall
from domain.chat.turns import Turn
from domain.text import shortened
from domain.time import DAY, local
from storage.memory import forgetting, memories

SHOWN = 5


def for_the_prompt(call: Call, turn: Turn, said: str) -> list[dict[str, object]]:
    """Another host gets none until the member opts in."""
    if not _may_see(call):
        return []
    found = recall(call, said, SHOWN) if "?" in said else clearly_about(call, said, SHOWN)
    for memory in found:  # the reply may repeat any of them
        forgetting.mention(call.db, call.user_id, memory.id, turn.at)
    return [
        {
            "date": f"{local(memory.at, call.member.zone):%Y-%m-%d}",
            "text": shortened(memory.text, 400),
            **({"no_longer_true": True} if memory.superseded else {}),
        }
        for memory in found
    ]


def without_memories(call: Call, earlier: Sequence[Turn]) -> Sequence[Turn]:
    if not earlier or _may_see(call):
        return earlier
    holding = forgetting.mentioning_since(call.db, call.user_id, earlier[0].at)
    return [turn for turn in earlier if turn.at not in holding]


def keep(call: Call, turn: Turn, fact: str) -> Message | None:
    """What to show the member, or None where the fact is known, or there is no room for it."""
    if not keeping.room(call) or memories.with_text(
        call.db, call.user_id, fact, call.now - 365 * DAY, call.now
    ):
        return None
    (memory,) = keeping.add(call, [replace(memory_of(fact, call.member.zone, call.now), drawn=True)])
    replaced = keeping.replaced_by(call, memory)
    for mentioned in filter(None, (memory, replaced)):
        forgetting.mention(call.db, call.user_id, mentioned.id, turn.at)
    return replies.kept(memory, replaced, call.member, call.now, "Noted")


def _may_see(call: Call) -> bool:
    terms = call.installation.model
    return terms is not None and terms.sees_titles(call.member)
