"""The export's records of study rooms and leaderboards. Time in a room is among the spans."""

from bot.formats.documents import Flag
from bot.formats.export.records import Quarter, Record, Seconds, iso
from bot.formats.export.scope import RecordKind, Rows, Scope
from domain.time import SECOND
from storage.rooms import boards, rooms, self_reported


class RoomChoiceRecord(Record):
    kind_name = "room_choices"
    counts: Flag


class SelfReportedRecord(Record):
    kind_name = "self_reported_quarters"
    start: Quarter
    productive: Seconds


def _self_reported(scope: Scope) -> Rows:
    for start, productive in self_reported.between(*scope.bounds).items():
        yield {"start": iso(start), "productive": productive / SECOND}


def _entries(scope: Scope) -> Rows:
    for entry in boards.entries_of(scope.db, scope.member.id):
        yield {"server_id": str(entry.server_id), "name": entry.name, "joined": iso(entry.joined_at)}


def _strikes(scope: Scope) -> Rows:
    for server_id, on in boards.strikes_of(scope.db, scope.member.id):
        yield {"server_id": str(server_id), "date": on}


KINDS = (
    RecordKind(
        "room_choices",
        ("room_choices",),
        lambda scope: [{"counts": rooms.choice(scope.db, scope.member.id).counts}],
        RoomChoiceRecord,
    ),
    RecordKind("self_reported_quarters", ("self_reported",), _self_reported, SelfReportedRecord),
    RecordKind(
        "leaderboards",
        ("board_entries",),
        _entries,
        why_not_imported="leaderboards, which you join in each server yourself",
    ),
    RecordKind(
        "leaderboard_strikes",
        ("board_strikes",),
        _strikes,
        why_not_imported="days that moderators struck from a leaderboard",
    ),
)
