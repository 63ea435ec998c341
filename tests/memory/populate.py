from domain.memory.notes import Memory
from storage.memory import memories


async def populate(desk):
    def add(ctx):
        (memory,) = memories.add(
            ctx.db, ctx.user_id, [Memory(0, ctx.now, "Zqxmemory", recalled_at=ctx.now)], ctx.now
        )
        memories.add_mention(ctx.db, ctx.user_id, memory.id, ctx.now)

    await desk.save(add)
