"""Applies the next step of one staged import, or ends it with a reason."""

import asyncio
import logging
from pathlib import Path

from bot.app import App
from bot.formats.imports.staging import SERVER_TAG, ending_of, step_at
from bot.services.flows import importing, server_importing
from domain.refusal import Refusal
from storage import imports, tombstones
from storage.errors import SaveFailed
from storage.session import Session

log = logging.getLogger(__name__)

STOPPED = "The import stopped partway because of a fault on my side. Importing the file again is safe."


async def apply_next(app: App, path: Path) -> bool:
    """False once there is nothing more to do."""
    # The name of a server's file starts with the server's id, where a member's would stand.
    owner, tag = path.name.split("-")[:2]
    user_id = int(owner)
    apply = server_importing.apply_step if tag.startswith(SERVER_TAG) else importing.apply_step
    position = await app.db.read(imports.get, path.name)
    try:
        if position.finished_at or not (found := await asyncio.to_thread(step_at, path, position.applied)):
            return False
        step, following = found
        staged_at = (await asyncio.to_thread(path.stat)).st_mtime_ns // 10**6 + app.clock.offset

        def apply_unless_erased(db: Session) -> bool:
            # The process that erased its member may have another folder, and could not delete the file.
            if db.on_postgres and not position.applied and tombstones.erased_since(db, user_id, staged_at):
                return False
            return apply(app.call(db, user_id), path.name, step, position.applied, following)

        return await app.db.transact_patiently(user_id, apply_unless_erased)
    except (SaveFailed, OSError):
        raise
    except Refusal as refusal:
        why = str(refusal)
    except Exception:
        log.exception("An import failed")
        why = STOPPED
    await abandon(app, path.name, user_id, why, await asyncio.to_thread(_reply_of, path))
    return False


async def abandon(app: App, name: str, user_id: int, why: str, reply_to: dict[str, object]) -> None:
    await app.db.transact(user_id, lambda db: importing.abandon(app.call(db, user_id), name, why, reply_to))


async def abandon_orphan(app: App, name: str, user_id: int, seen_at: imports.Position) -> None:
    """Unless it has moved on since."""

    def unit(db: Session) -> None:
        if imports.get(db, name) == seen_at:
            importing.abandon(app.call(db, user_id), name, STOPPED, {})

    await app.db.transact(user_id, unit)


def _reply_of(path: Path) -> dict[str, object]:
    try:
        return ending_of(path).reply_to
    except (TypeError, ValueError):  # the file itself is what is wrong
        return {}
