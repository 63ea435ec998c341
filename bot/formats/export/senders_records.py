"""The export's list of sources. It holds no token and no secret."""

from bot.formats.export.records import iso
from bot.formats.export.scope import RecordKind, Rows, Scope
from storage import sources


def _sources(scope: Scope) -> Rows:
    for source in sources.of_member(scope.db, scope.member.id):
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


KINDS = (
    RecordKind(
        "sources", ("sources",), _sources, why_not_imported="sources, whose tokens are never exported"
    ),
)
