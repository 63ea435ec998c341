"""Writes a server's settings, campaigns and deals, a record at a time."""

import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.formats.export.archives import open_archive, write_json, write_lines, write_sheet
from bot.formats.export.deal_sheets import sheets
from bot.formats.export.kinds import VERSION
from bot.formats.export.reading import SERVER_FORMAT
from bot.formats.export.records import Record, iso
from bot.formats.export.server_records import (
    RECORDS,
    CampaignRecord,
    DealRecord,
    EntryRecord,
    ProspectRecord,
    ServerRecord,
)
from domain.deals.campaign import MOST_ROSTER_ROWS, Campaign, Stage
from domain.refusal import Refusal
from storage import files, servers
from storage.deals import campaigns, deals, prospects, setups, trail
from storage.folder import DataFolder
from storage.rooms import rooms
from storage.session import Session


def export_server(folder: DataFolder, server_id: int, target: Path, now: int) -> None:
    with folder.transaction("read") as db, files.replacing(target) as file, open_archive(file) as archive:
        if not servers.exists(db, server_id):
            raise Refusal("Nothing is stored for that server.")
        write_server(archive, "", db, server_id, now)


def write_server(archive: zipfile.ZipFile, folder: str, db: Session, server_id: int, now: int) -> None:
    chosen, listed = campaigns.of_server(db, server_id)[::-1], {}
    contents: tuple[Iterable[Record], ...] = (
        [_server(db, server_id)],
        (CampaignRecord.of(each, resumed_at=each.resumed_at or None) for each in chosen),
        _deals(db, chosen),
        _prospects(db, chosen),
    )
    for kind, records in zip(RECORDS, contents, strict=True):
        name = f"{kind.kind_name}.jsonl"
        count = write_lines(archive, folder + name, (record.model_dump(mode="json") for record in records))
        listed[name] = {"kind": kind.kind_name, "version": kind.version, "records": count}
    for name, rows in sheets(db, chosen).items():
        write_sheet(archive, folder + name, rows)
    manifest = {
        "format": SERVER_FORMAT,
        "version": VERSION,
        "server_id": str(server_id),
        "exported": iso(now),
    }
    write_json(archive, f"{folder}manifest.json", manifest | {"files": listed})


def _server(db: Session, server_id: int) -> ServerRecord:
    audience, setup = servers.audience(db, server_id), setups.get(db, server_id)
    places = setup and {
        name: getattr(setup, name) for name in ("channel_id", "escalations_id", "managers_id")
    }
    chat = {
        "chat_on": audience.on,
        "chat_channels": sorted(audience.channels),
        "chat_roles": sorted(audience.roles),
    }
    return ServerRecord.model_validate(
        chat | {"study_rooms": rooms.of_server(db, server_id), "deals": places}
    )


def _deals(db: Session, chosen: list[Campaign]) -> Iterator[DealRecord]:
    for campaign in chosen:
        for deal in deals.of_campaign(db, campaign.id):
            entries = [EntryRecord.of(entry) for entry in trail.of_deal(db, deal.id)]
            yield DealRecord.of(
                deal, trail=entries, read_up_to=deal.read_up_to or None, quiet_since=deal.quiet_since or None
            )


def _prospects(db: Session, chosen: list[Campaign]) -> Iterator[ProspectRecord]:
    for campaign in chosen:
        yield from map(
            ProspectRecord.of,
            prospects.at_stage(db, campaign.id, Stage.QUEUED, Stage.WAITING, limit=MOST_ROSTER_ROWS),
        )
