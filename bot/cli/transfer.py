"""Exports and imports from the command line."""

import asyncio
import contextlib
import hashlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.cli.maintenance import existing_database, target_file
from bot.cli.terminal import CommandFailed, progress_shown
from bot.core import temp_files, words
from bot.core.config import Settings, load_settings
from bot.core.context import Context
from bot.core.jobs import JobRunner
from bot.core.records import Tally
from bot.startup import clock_of, installation_of, make_data_folder, open_app
from bot.text.zones import zone_named
from bot.transfer import staging
from bot.transfer.export import export_everyone, export_member, export_server, owners_in
from bot.transfer.importer import Importer
from bot.transfer.servers import server_report, stage_server
from bot.transfer.staging import SERVER_TAG
from domain.refusal import Refusal
from domain.time import QUARTER
from storage import files, imports
from storage.backups import Progress
from storage.database import engine_for
from storage.errors import Unavailable
from storage.focus import intervals
from storage.folder import DataFolder, is_running
from storage.session import Session

LARGEST_UNPACKED = 32 * 2**30
PATIENCE_SECONDS = 600
LOOK_SECONDS = 0.25


@dataclass(frozen=True)
class Handed:
    owner_id: int  # a member, or a server
    path: Path
    size: int
    report: str


class _Stager(NamedTuple):
    owner_id: int
    tag: str
    stage: Callable[[Path], None]
    report: Callable[[Tally], str]


def export(user_id: int | None, to: Path, server_id: int | None = None) -> None:
    with existing_database() as settings:
        folder, now = settings.folder, clock_of(settings).now()
        target = target_file(folder, to)
        if engine_for(folder).check("schema"):
            _make_ready(settings)
        if user_id:
            export_member(folder, user_id, target, now)
            what = "1 member"
        elif server_id:
            export_server(folder, server_id, target, now)
            what = "1 server"
        else:
            members, servers = export_everyone(folder, target, now)
            what = words.counted(members, "member")
            if servers:
                what += f" and {words.counted(servers, 'server')}"
    print(f"Wrote {what} to {target} ({words.size(target.stat().st_size)}).")


def import_file(
    source: Path, user_id: int | None, typed_zone: str | None, server_id: int | None = None
) -> None:
    settings, zone = load_settings(), zone_named(typed_zone) if typed_zone else None
    if not source.exists():
        raise Refusal(f"There is no file {source}.")
    engine_for(settings.folder).require_backend()
    make_data_folder(settings)
    # Decided once: taking over from a bot that was killed meanwhile would keep it from starting again.
    bot_applies_it = is_running(settings.data_dir)
    if not bot_applies_it and _has_database(settings.folder):
        _make_ready(settings)
    with progress_shown() as progress:
        progress("Checking", 0)
        try:
            handed = _hand_over(settings, _stagers(settings, source, user_id, server_id, zone))
        except Refusal as refusal:
            raise Refusal(f"Nothing was imported: {refusal}") from None
        if bot_applies_it or is_running(settings.data_dir):
            _wait_until_applied(settings, handed, progress)
        else:
            asyncio.run(_apply_here(settings, handed, progress))
    for each in handed:
        print(each.report if user_id or server_id else f"{each.owner_id}: {each.report}")


def _has_database(folder: DataFolder) -> bool:
    return engine_for(folder).exists()


def _make_ready(settings: Settings) -> None:
    """Upgrades or recovers the database, as a start of the bot would."""

    async def open_once() -> None:
        async with open_app(settings):
            pass

    asyncio.run(open_once())


def _stagers(
    settings: Settings, source: Path, user_id: int | None, server_id: int | None, zone: str | None
) -> list[_Stager]:
    tag = _fingerprint(source)
    if user_id or server_id:
        users, servers = [user_id] if user_id else [], [server_id] if server_id else []
    else:
        users, servers = owners_in(source, LARGEST_UNPACKED)
    stagers = [
        *(
            _Stager(each, tag, partial(_stage_member, settings, source, each, zone), staging.report)
            for each in users
        ),
        *(
            _Stager(each, SERVER_TAG + tag, partial(_stage_server, settings, source, each), server_report)
            for each in servers
        ),
    ]
    if not stagers:
        raise Refusal("--all takes a Daykeeper export; for any other file, give --user ID.")
    return stagers


def _hand_over(settings: Settings, stagers: list[_Stager]) -> list[Handed]:
    """The bot sees no file until every one has been checked."""
    folder, handed, checked = settings.folder, [], {}
    with contextlib.ExitStack() as cleanup:
        for owner_id, tag, stage, report in stagers:
            # The same file may be here from a run that was killed. It then goes on where it was.
            earlier = temp_files.staged(folder, owner_id, tag)
            path = written = earlier[0] if earlier else temp_files.staged_path(folder, owner_id, tag)
            if not path.exists():
                checked[path] = written = files.partial_of(path)
                cleanup.callback(written.unlink, missing_ok=True)
                stage(written)
            handed.append(
                Handed(owner_id, path, written.stat().st_size, report(staging.ending_of(written).tally))
            )
        for path, written in checked.items():
            files.put_in_place(written, path)
    return handed


def _stage_member(settings: Settings, source: Path, member_id: int, zone: str | None, target: Path) -> None:
    now, folder = clock_of(settings).now(), settings.folder
    member = staging.Circumstances(room=settings.member_cap_mb * 10**6 or None)
    if _has_database(folder):
        with engine_for(folder).transaction("read") as db:
            member = staging.circumstances(Context(db, now, installation_of(settings), member_id))
    member = replace(member, zone=member.zone or zone)
    staging.stage(staging.Request(source, source.name, member_id, member, now, LARGEST_UNPACKED), target)


def _stage_server(settings: Settings, source: Path, server_id: int, target: Path) -> None:
    stage_server(settings.folder, source, server_id, LARGEST_UNPACKED, target)


def _fingerprint(source: Path) -> str:
    if source.is_dir():
        return f"folder{time.time_ns()}"
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


async def _apply_here(settings: Settings, handed: list[Handed], progress: Progress) -> None:
    async with open_app(settings) as app:

        async def apply() -> None:
            await Importer(app).apply_all()
            await JobRunner(app).run_due()

        applying = asyncio.create_task(apply())
        watch = _Watch(settings, handed, progress)
        while not (await asyncio.wait([applying], timeout=LOOK_SECONDS))[0]:
            await app.db.read(watch.remaining)
        await applying
        await app.db.read(watch.remaining)


def _wait_until_applied(settings: Settings, handed: list[Handed], progress: Progress) -> None:
    watch, last, moved_at = _Watch(settings, handed, progress), None, time.monotonic()
    with _looking(settings.folder, watch.remaining) as look:
        while remaining := look():
            if remaining != last:
                last, moved_at = remaining, time.monotonic()
            if time.monotonic() - moved_at > PATIENCE_SECONDS:
                raise CommandFailed(
                    "The bot has stopped applying the import. It goes on by itself when the bot runs again."
                )
            time.sleep(LOOK_SECONDS)


@contextlib.contextmanager
def _looking(folder: DataFolder, query: Callable[[Session], int]) -> Iterator[Callable[[], int]]:
    """Each look has a new snapshot. A server that is away counts as no progress."""

    with engine_for(folder).repeated_reads() as read:

        def look() -> int:
            with contextlib.suppress(Unavailable):
                return int(read(query))
            return -1

        yield look


class _Watch:
    def __init__(self, settings: Settings, handed: list[Handed], progress: Progress) -> None:
        self._handed, self._progress = handed, progress
        self._ended_by = clock_of(settings).now() - QUARTER
        self._most_unscored = 1

    def remaining(self, db: Session) -> int:
        """Bytes to apply, or else quarter hours to score. Shows the progress, and raises where it failed."""
        # Looked at before the snapshot begins, because a file is deleted just after its last step.
        gone = [not each.path.exists() for each in self._handed]
        unapplied = 0
        for each, is_gone in zip(self._handed, gone, strict=True):
            position = imports.get(db, each.path.name)
            if position.error or (is_gone and not position.finished_at):
                raise CommandFailed(
                    position.error or "The import was cancelled, because its member was erased."
                )
            unapplied += each.size - position.applied
        if unapplied:
            self._progress("Applying", 1 - unapplied / sum(each.size for each in self._handed))
            return unapplied
        unscored = sum(
            intervals.count_stale_before(db, each.owner_id, self._ended_by) for each in self._handed
        )
        self._most_unscored = max(self._most_unscored, unscored)
        self._progress("Scoring", 1 - unscored / self._most_unscored)
        return unscored
