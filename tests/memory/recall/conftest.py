from bot.memory import search
from domain.memory.notes import Memory
from domain.time import DAY
from storage import tombstones
from storage.memory import memories


async def keep(desk, *texts, apart=DAY, **how):
    """Days apart unless told otherwise, so that none is another's neighbour."""

    def add(ctx):
        first = ctx.now - 400 * DAY + memories.count(ctx.db, ctx.user_id) * DAY
        new = [Memory(0, first + n * apart, text, **how) for n, text in enumerate(texts)]
        return memories.add(ctx.db, ctx.user_id, new, ctx.now)

    return await desk.save(add)


async def found(desk, query, vector=None):
    return [memory.text for memory in await desk.ask(search.recall, query, 10, vector)]


def forget(ctx, memory_id):
    tombstone = tombstones.Tombstone(ctx.now, memories.MEMORY_FORGOTTEN, f"{ctx.user_id}/{memory_id}")
    tombstones.apply(ctx.db, tombstone)
    tombstones.record(ctx.db, tombstone)
