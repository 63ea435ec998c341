"""What requests may hold at once, in all and for each member, and whose turn it is.

Shares go by member and not by token, so more tokens buy nothing. They guard this process's own
memory and time, which is why they are not in the database.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from aiohttp import web

from bot.web.shedding import Reason, Shed
from bot.web.turns import Turns

MOST_REQUESTS = 512
BUSY_REQUESTS = 384  # the places beyond this are kept for members who have none
OWN_REQUESTS = 128

OWN_BYTES = 32 * 2**20
MOST_BYTES = 3 * OWN_BYTES
SMALL_BODY = 32 * 1024  # always finds room: the number of requests bounds these

# A member's turn holds 64 of the shortest posts, or one large one. The rest wait here, where
# they delay nobody else, and not in the writer's queue.
TURN = SMALL_BODY
LEAST_WEIGHT = TURN // 64
LARGE_AT_ONCE = 2  # so this is all that the parser's queue holds of them
READS_AT_ONCE = 2  # which leaves a connection to the database for commands


@dataclass(slots=True)
class Share:
    owner: Hashable
    requests: int = 0
    held: int = 0
    turns: Turns = field(default_factory=lambda: Turns(TURN))


class Admission:
    def __init__(self) -> None:
        self.requests = 0
        self.held = 0
        self.shares: dict[Hashable, Share] = {}
        self.large = Turns(LARGE_AT_ONCE)
        self.reads = Turns(READS_AT_ONCE)


class Place:
    """One request's part of all that, until the `with` block ends. Whatever finds no room raises `Shed`."""

    __slots__ = ("_all", "_held", "_lane", "_share")

    def __init__(self, admission: Admission) -> None:
        self._all = admission
        self._held = 0
        self._share: Share | None = None
        self._lane: Turns | None = None

    def __enter__(self) -> "Place":
        if self._all.requests >= MOST_REQUESTS:
            raise Shed(Reason.REQUESTS)
        self._all.requests += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._all.requests -= 1
        self._all.held -= self._held
        if self._lane:
            self._lane.leave(self)
        self._leave_share()

    @property
    def owned(self) -> bool:
        return self._share is not None

    def count_for(self, owner: Hashable) -> None:
        """Called again, it moves the request and its body to another owner."""
        share = self._all.shares.get(owner) or Share(owner)
        if share.requests >= OWN_REQUESTS:
            raise Shed(Reason.OWN_REQUESTS)
        if share.requests and self._all.requests > BUSY_REQUESTS:
            raise Shed(Reason.REQUESTS)
        if share.held + self._held > OWN_BYTES:
            raise Shed(Reason.OWN_BYTES)
        share.requests += 1
        share.held += self._held
        self._leave_share()
        self._share = self._all.shares[owner] = share

    def hold(self, size: int) -> None:
        """Makes room for a body of this size in all."""
        if size <= max(SMALL_BODY, self._held):
            return
        assert self._share
        more = size - self._held
        if self._share.held + more > OWN_BYTES:
            raise Shed(Reason.OWN_BYTES)
        if self._all.held + more > MOST_BYTES:
            raise Shed(Reason.BYTES)
        self._share.held += more
        self._all.held += more
        self._held = size

    async def turn_to_post(self, size: int) -> None:
        await self._turn(min(TURN, max(LEAST_WEIGHT, size)), self._all.large if size > SMALL_BODY else None)

    async def turn_to_read(self) -> None:
        await self._turn(TURN, self._all.reads)

    async def _turn(self, weight: int, lane: Turns | None) -> None:
        """A member comes to a lane with one request at a time, so a lane serves the members in rotation."""
        assert self._share
        await self._share.turns.take(self, weight)
        if lane:
            self._lane = lane
            await lane.take(self, 1)

    def _leave_share(self) -> None:
        if share := self._share:
            share.requests -= 1
            share.held -= self._held
            share.turns.leave(self)
            if not share.requests:
                del self._all.shares[share.owner]


PLACE = web.RequestKey("place", Place)
