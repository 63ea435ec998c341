"""The list of sources in an export. It holds no token and no secret."""

from bot.core.records import ExportScope, Record, Rows, iso
from storage import sources


class SourceRecord(Record[None]):
    kind_name, tables = "sources", ("sources",)
    not_imported = "sources, whose tokens are never exported"

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        for source in sources.of_member(*scope.owner):
            yield {
                "name": source.name,
                "kind": source.kind,
                "created": iso(source.created_at),
                "last_heard": source.heard_at and iso(source.heard_at),
                "last_error": source.failure and {"at": iso(source.failure.at), "text": source.failure.text},
                "login": source.login,
                "channel_id": source.channel_id and str(source.channel_id),
                "webhook_id": source.webhook_id and str(source.webhook_id),
            }
