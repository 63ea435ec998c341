"""What the doors share, whichever way a request came in."""

import contextlib
import logging
import os
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec, TypeVar

from bot import transit
from bot.clock import Clock
from bot.config import BadSetting, Settings, is_loopback
from bot.embedding import Embedder
from bot.formats.category_table import built_in_table
from bot.formats.mood_rules import load_mood_rules
from bot.formats.personas import load_personas
from bot.messages.owner import recovered
from bot.services import owner
from bot.services.call import Call, Installation
from bot.worker import Worker
from domain.time import MINUTE, SECOND
from storage import files
from storage.database import Database, engine_for, open_database
from storage.engine import Prepared
from storage.folder import instance_lock
from storage.session import Session

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class App:
    settings: Settings
    db: Database
    clock: Clock
    installation: Installation
    embedder: Embedder
    # Apart, so that a large upload holds up no chart, and an export no upload.
    painter: Worker = field(default_factory=Worker)
    parser: Worker = field(default_factory=Worker)
    porter: Worker = field(default_factory=Worker)
    keeper: Worker = field(default_factory=Worker)  # backups and checks, where the engine needs a worker

    def call(self, session: Session, user_id: int) -> Call:
        return Call(session, self.clock.now(), user_id, self.installation)

    async def ask(
        self, user_id: int, query: Callable[Concatenate[Call, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs a use case that only reads."""
        return await self.db.read(lambda session: query(self.call(session, user_id), *args, **kwargs))


@contextlib.asynccontextmanager
async def open_app(settings: Settings) -> AsyncIterator[App]:
    """Takes the data folder for this process alone."""
    make_data_folder(settings)
    installation, clock = installation_of(settings), clock_of(settings)
    # A command that only looks whether the bot runs holds the lock for a moment.
    lock = instance_lock(
        settings.data_dir, wait_seconds=1, advice="stop it first, or set another DAYKEEPER_DATA_DIR"
    )
    engine = engine_for(settings.folder)
    with lock, contextlib.ExitStack() as once_closed:
        _log(await engine.prepare_async(clock.now(), owner.announce_recovery))
        transit.discard_leftovers(settings.folder)
        once_closed.enter_context(engine.in_use())
        async with open_database(settings.folder) as db:
            app = App(settings, db, clock, installation, Embedder(db, settings.embedding_model))
            try:
                yield app
            finally:
                app.embedder.close()
                for worker in (app.painter, app.parser, app.porter, app.keeper):
                    worker.stop()


def make_data_folder(settings: Settings) -> None:
    os.umask(0o077)  # everything that we write is private to its owner
    try:
        files.make_folder(settings.data_dir)
    except OSError as error:
        raise BadSetting(
            f"DAYKEEPER_DATA_DIR must be a folder that can be written; {settings.data_dir}: {error.strerror}."
        ) from None


def installation_of(settings: Settings) -> Installation:
    return Installation(
        load_personas(settings.data_dir / "personas.yaml"),
        built_in_table(),
        load_mood_rules(settings.folder.mood_figures),
        settings.public_url,
        is_loopback(settings.public_url),
        settings.member_cap_mb * 10**6,
        settings.model_terms,
        settings.caps,
        settings.heartbeat_minutes * MINUTE,
        clock_of(settings).now(),
    )


def clock_of(settings: Settings) -> Clock:
    return Clock(round(settings.clock_offset * SECOND))


def _log(prepared: Prepared) -> None:
    if prepared.created:
        log.info("Created a new, empty database")
    if prepared.upgraded_after:
        log.info("Upgraded the database; as it was before, it is in %s", prepared.upgraded_after.path)
    if prepared.recovery:
        log.warning("%s", recovered(prepared.recovery).text)
    if prepared.set_aside_in:
        log.warning("Files that could not be used are in %s, unchanged", prepared.set_aside_in)
