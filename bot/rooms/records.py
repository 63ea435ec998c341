"""Choices about study rooms, and leaderboards, in an export. Time in a room is among the spans."""

from typing import Self

from bot.core.context import Context
from bot.core.documents import Flag
from bot.core.records import ExportScope, PartOfQuarter, Quarter, Record, Rows, iso
from bot.rooms import leaderboard
from domain.rooms import RoomChoice
from storage import rooms


class RoomChoiceRecord(Record[RoomChoice]):
    kind_name, tables = "room_choices", ("room_choices",)

    counts: Flag

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        return [cls.dump(rooms.choice(*scope.owner))]

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        """An import can turn the counting off, and never on."""
        if not all(record.counts for record in records):
            choice = rooms.choice(ctx.db, ctx.user_id)
            rooms.save_choice(ctx.db, ctx.user_id, choice._replace(counts=False))


class SelfReportedRecord(Record[None]):
    kind_name, tables = "self_reported_quarters", ("self_reported",)

    start: Quarter
    productive: PartOfQuarter

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        for start, productive in rooms.self_reported_between(*scope.bounds).items():
            yield cls.dump(None, start=start, productive=productive)

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        arrived = {record.start: record.productive for record in records}
        known = rooms.self_reported_between(ctx.db, ctx.user_id, min(arrived), max(arrived) + 1)
        rooms.save_self_reported(ctx.db, ctx.user_id, arrived | known, ctx.now)
        leaderboard.schedule_expiry(ctx, ctx.user_id)


class LeaderboardRecord(Record[None]):
    kind_name, tables = "leaderboards", ("board_entries",)
    not_imported = "leaderboards, which you join in each server yourself"

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        for entry in rooms.boards_of(*scope.owner):
            yield {"server_id": str(entry.server_id), "name": entry.name, "joined": iso(entry.joined_at)}


class StrikeRecord(Record[None]):
    kind_name, tables = "leaderboard_strikes", ("board_strikes",)
    not_imported = "days that moderators struck from a leaderboard"

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        for server_id, on in rooms.strikes_of(*scope.owner):
            yield {"server_id": str(server_id), "date": on}
