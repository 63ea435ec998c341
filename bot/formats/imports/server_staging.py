"""Checks all of a server's export and writes its steps to the data folder, as `staging` does a member's."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from bot.formats.export.records import Record
from bot.formats.export.server_reading import ServerManifest, read_server, server_manifests
from bot.formats.export.server_records import CampaignRecord, DealRecord, ProspectRecord, ServerRecord
from bot.formats.imports import container
from bot.formats.imports.container import Container
from bot.formats.imports.steps import Step, Tally, last_line
from domain.refusal import Refusal
from storage import files, tombstones
from storage.deals import erasure, setups
from storage.folder import DataFolder

_COUNTED = {CampaignRecord: "campaigns", DealRecord: "deals", ProspectRecord: "waiting roster rows"}


def servers_in(path: Path, most_bytes: int) -> list[int]:
    with container.opened(path, path.name, most_bytes) as source:
        return sorted({manifest.server_id for manifest in server_manifests(source).values()})


def stage(folder: DataFolder, path: Path, server_id: int, most_bytes: int, target: Path) -> None:
    tally = Tally()
    files.make_folder(target.parent)
    with container.opened(path, path.name, most_bytes) as source, files.replacing(target) as staged:
        for record in _records(folder, source, server_id):
            if counted := _COUNTED.get(type(record)):
                tally.taken[counted] += 1
            staged.write(Step(record.kind_name, record.model_dump(mode="json")).line())
        staged.write(last_line(tally, {}))


def _records(folder: DataFolder, source: Container, server_id: int) -> Iterator[Record]:
    within, manifest = _chosen(source, server_id)
    journal = sorted(tombstones.everywhere(folder))
    erased = {entry.id: entry.at for entry in journal if entry.kind == erasure.PARTY}
    has_places = _deals_are_on(folder, server_id)
    for record in read_server(source, within, manifest):
        if manifest.server_id != server_id:
            record = _moved(record, server_id)
        if isinstance(record, ServerRecord):
            has_places = has_places or record.deals is not None
        elif not has_places:
            raise Refusal("The export names no channels of that server. Run `/server deals` there first.")
        if kept := _without_the_erased(record, erased):
            yield kept


def _chosen(source: Container, server_id: int) -> tuple[str, ServerManifest]:
    if not (found := list(server_manifests(source).items())):
        raise Refusal("--server takes what `daykeeper export --server` or `--all` wrote.")
    if len(found) > 1 and not (found := [each for each in found if each[1].server_id == server_id]):
        raise Refusal("This export holds several servers, and that one is not among them.")
    return found[0]


def _deals_are_on(folder: DataFolder, server_id: int) -> bool:
    if not folder.url and not folder.database.path.exists():
        return False
    with folder.transaction("read") as db:
        return setups.get(db, server_id) is not None


def _moved(record: Record, server_id: int) -> Record:
    """To another server, where no channel or thread is the same. Keys change, as both may be here."""
    if isinstance(record, ServerRecord):
        return ServerRecord()
    keys = {
        name: hashlib.sha256(f"{server_id}:{key}".encode()).hexdigest()[:16]
        for name, key in record
        if name in ("id", "campaign_id")
    }
    return record.model_copy(update=keys | ({"thread_id": None} if isinstance(record, DealRecord) else {}))


def _without_the_erased(record: Record, erased: dict[str, int]) -> Record | None:
    """An older export must not bring back somebody who has erased their data here since."""

    def gone(user_id: int | None, at: int) -> bool:
        return at <= erased.get(str(user_id), -1)

    if isinstance(record, ProspectRecord) and gone(record.creator_id, record.added_at):
        return None
    if isinstance(record, DealRecord):
        creator_gone = gone(record.creator_id, record.opened_at)
        if creator_gone:
            record.creator_id, record.creator_name, record.thread_id, record.read_up_to = None, "", None, None
        for entry in record.trail:
            if gone(entry.manager_id, entry.at):
                entry.manager_id, entry.words = None, ""
            elif creator_gone:
                entry.words = ""
    return record
