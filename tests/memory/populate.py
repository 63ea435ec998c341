from domain.memory.model import Memory
from storage.memory import forgetting, memories


async def populate(desk):
    def add(call):
        (memory,) = memories.add(
            call.db, call.user_id, [Memory(0, call.now, "Zqxmemory", recalled_at=call.now)], call.now
        )
        forgetting.mention(call.db, call.user_id, memory.id, call.now)

    await desk.save(add)
