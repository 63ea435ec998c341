"""Lists and shows memories, and finds the one that a member means."""

import re
from collections.abc import Sequence
from typing import Any

from bot.core.context import Context
from bot.core.messages import Message
from bot.memory import answers, messages
from bot.memory.search import clearly_about, recall
from domain.memory.notes import Memory, Quality
from domain.memory.updates import topic_asked_for
from domain.memory.words import named_words
from domain.refusal import Refusal
from domain.text import shortened
from domain.time import HOUR, local
from storage.memory import memories

Vector = Sequence[float] | None

CANDIDATES = 5


def get(ctx: Context, memory_id: int) -> Memory:
    if memory := memories.get(ctx.db, ctx.member.id, memory_id):
        return memory
    raise Refusal(
        f"There is no memory #{memory_id}; it may have been forgotten. `/memory list` shows them all."
    )


# -- Reading memories.


def show_list(ctx: Context, quality: Quality | None, page: int) -> Message:
    total = memories.count(ctx.db, ctx.member.id, quality)
    page = max(0, min(page, (total - 1) // messages.PAGE))
    found = memories.page(ctx.db, ctx.user_id, quality, page * messages.PAGE, messages.PAGE)
    return messages.listing(found, quality, page, total, ctx.member.zone, ctx.now)


def search(ctx: Context, query: str, limit: int, vector: Vector = None) -> list[Memory]:
    """Without a query, the newest."""
    member_id = ctx.member.id
    if query.strip():
        return recall(ctx, query, limit, vector)
    return memories.page(ctx.db, member_id, None, 0, limit)


def show_results(ctx: Context, query: str, found: Sequence[Memory], page: int = 0) -> Message:
    return messages.results(found, query, page, ctx.member.zone, ctx.now)


def show_one(ctx: Context, memory_id: int) -> Message:
    memory = get(ctx, memory_id)
    return messages.in_full(memory, memories.about(ctx.db, ctx.user_id, memory.topic, 4), ctx.member, ctx.now)


def as_json(ctx: Context, query: str, limit: int, vector: Vector) -> dict[str, Any]:
    def shown(memory: Memory) -> dict[str, Any]:
        return {
            "id": memory.id,
            "text": memory.text,
            "at": local(memory.at, ctx.member.zone).isoformat(timespec="seconds"),
            "quality": memory.quality,
            "clarity": round(memory.clarity_at(ctx.now), 1),
            "superseded": memory.superseded,
            "extra": memory.extra,
        }

    return {"memories": [shown(memory) for memory in search(ctx, query, limit, vector)]}


def choices(ctx: Context, so_far: str) -> list[tuple[str, str]]:
    number = _number_in(so_far)
    found = memories.by_ids(ctx.db, ctx.member.id, [number]) if number else []
    return [(messages.label(memory), f"#{memory.id}") for memory in found or search(ctx, so_far, 25)]


def candidates(ctx: Context, typed: str, vector: Vector = None) -> tuple[list[Memory], bool]:
    """What a number or a few words could mean, and whether there is no doubt."""
    number = _number_in(typed)
    if number and (typed.startswith("#") or memories.get(ctx.db, ctx.member.id, number)):
        return [get(ctx, number)], True
    by_topic = memories.about(ctx.db, ctx.member.id, topic_asked_for(typed), CANDIDATES)
    found, named = by_topic or clearly_about(ctx, typed, CANDIDATES), named_words(typed)
    holding = [memory for memory in found if named and named <= named_words(memory.text)]
    if len(holding) == 1 and len(by_topic) < 2:
        return holding, True
    return found or (answers.near(ctx, typed, vector, CANDIDATES) if vector else []), False


def meant_by(ctx: Context, typed: str) -> tuple[list[Memory], bool]:
    found, certain = candidates(ctx, typed)
    if not found:
        raise Refusal(f'I remember nothing about "{shortened(typed, 100)}". `/memory list` shows everything.')
    return found, certain


def note_recalled(ctx: Context, ids: Sequence[int]) -> None:
    """Asking twice in a row is one recall."""
    for memory in memories.by_ids(ctx.db, ctx.user_id, ids):
        if ctx.now - memory.recalled_at >= HOUR:
            memories.change(ctx.db, ctx.user_id, memory, memory.recalled(ctx.now))


def _number_in(typed: str) -> int | None:
    found = re.fullmatch(r"(?:memory )?#?([0-9]{1,12})", typed.strip())
    return int(found[1]) if found else None
