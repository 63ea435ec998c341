import asyncio


class Turns:
    """Lets in as many as fit, in order of arrival. A semaphore cannot weigh those that it lets in."""

    def __init__(self, room: int) -> None:
        self._free = room
        self._inside: dict[object, int] = {}
        self._waiting: dict[object, tuple[int, asyncio.Event]] = {}

    async def take(self, who: object, weight: int) -> None:
        if self._waiting or weight > self._free:
            self._waiting[who] = weight, (let_in := asyncio.Event())
            await let_in.wait()
        else:
            self._enter(who, weight)

    def leave(self, who: object) -> None:
        """Also for one that is still waiting, or never came."""
        self._free += self._inside.pop(who, 0)
        self._waiting.pop(who, None)
        while self._waiting:
            first, (weight, let_in) = next(iter(self._waiting.items()))
            if weight > self._free:
                return
            del self._waiting[first]
            self._enter(first, weight)
            let_in.set()

    def _enter(self, who: object, weight: int) -> None:
        self._inside[who] = weight
        self._free -= weight
