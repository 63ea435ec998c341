"""What commands, routes and background loops share: settings, the database, the clock and the workers."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from bot.core.clock import Clock
from bot.core.config import Settings
from bot.core.context import Context, Installation, SystemContext
from bot.core.workers import Worker
from storage.database import Database
from storage.session import Session

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class App:
    settings: Settings
    db: Database
    clock: Clock
    installation: Installation
    # Separate, so that a large upload holds up no chart, and an export no upload.
    chart_worker: Worker = field(default_factory=Worker)
    upload_worker: Worker = field(default_factory=Worker)
    export_worker: Worker = field(default_factory=Worker)
    backup_worker: Worker = field(default_factory=Worker)  # only where the engine needs one
    services: dict[object, Any] = field(default_factory=dict)
    on_close: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)

    def service(self, build: Callable[["App"], T]) -> T:
        """Returns a feature's long-lived object, which is built at first use."""
        if build not in self.services:
            self.services[build] = build(self)
        return cast(T, self.services[build])

    def system_context(self, session: Session) -> SystemContext:
        return SystemContext(session, self.clock.now(), self.installation)

    def context(self, session: Session, user_id: int) -> Context:
        return Context(session, self.clock.now(), self.installation, user_id)

    async def query(
        self, user_id: int, query: Callable[Concatenate[Context, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs a use case that only reads, on a read-only connection."""
        return await self.db.read(lambda session: query(self.context(session, user_id), *args, **kwargs))

    async def change(
        self, user_id: int, use_case: Callable[Concatenate[Context, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs a use case in a transaction, and returns once that is durable."""
        return await self.db.transact(
            user_id, lambda db: use_case(self.context(db, user_id), *args, **kwargs)
        )

    async def change_as_system(
        self,
        owner: int | None,
        use_case: Callable[Concatenate[SystemContext, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """As `change`, for no user. `owner` is the server whose data it changes, if any."""
        return await self.db.transact(owner, lambda db: use_case(self.system_context(db), *args, **kwargs))
