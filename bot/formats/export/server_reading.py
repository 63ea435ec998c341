"""Checks a server's export, record by record."""

from collections.abc import Iterator

from pydantic import Field

from bot.formats.documents import checked
from bot.formats.export.reading import SERVER_FORMAT, AnyManifest, checked_lines, files_by_kind, manifests_of
from bot.formats.export.records import Record
from bot.formats.export.server_records import (
    RECORDS,
    CampaignRecord,
    DealRecord,
    ProspectRecord,
    ServerRecord,
)
from bot.formats.imports.container import Container
from domain.refusal import Refusal

_LONGEST_LINE = 32 * 2**20  # a deal holds its whole trail


class ServerManifest(AnyManifest):
    server_id: int = Field(gt=0, lt=2**63)


def server_manifests(container: Container) -> dict[str, ServerManifest]:
    return manifests_of(container, SERVER_FORMAT, ServerManifest)


def read_server(container: Container, folder: str, manifest: ServerManifest) -> Iterator[Record]:
    files = files_by_kind(manifest, folder, {kind.kind_name: kind.version for kind in RECORDS})
    if ServerRecord.kind_name not in files or files[ServerRecord.kind_name][1].records != 1:
        raise Refusal("The export's manifest lists no server, so it is not whole.")
    campaign_ids = set()
    for kind in (kind for kind in RECORDS if kind.kind_name in files):
        for where, document in checked_lines(container, *files[kind.kind_name], _LONGEST_LINE):
            record = checked(kind, document, where)
            if isinstance(record, CampaignRecord):
                campaign_ids.add(record.id)
            elif isinstance(record, DealRecord | ProspectRecord) and record.campaign_id not in campaign_ids:
                raise Refusal(f"{where} belongs to no campaign of this export.")
            yield record
