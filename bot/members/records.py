"""A member's settings in an export."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, PlainSerializer

from bot.core.context import Context
from bot.core.documents import Flag, Text
from bot.core.records import DailyHours, ExportScope, Instant, Minute, Name, Record, Rows, Via, Weekday, Zone
from domain.members import Member, Tone, Updates
from storage import members
from storage.focus import days


class SettingsRecord(Record[Member]):
    kind_name, tables = "settings", ("members",)

    started_at: Instant = Field(alias="started")
    zone: Zone = Field(alias="timezone")
    day_start: int = Field(ge=0, le=23)
    goal_minutes: Minute
    working_hours: DailyHours
    rest_days: Annotated[frozenset[int], Via(list[Weekday], frozenset, sorted)]
    quiet_hours: DailyHours
    daily_cap: int = Field(ge=0, le=96)
    persona: Name
    tone: Tone
    nickname: Text = Field(max_length=32)
    updates: Updates
    title_days: int = Field(ge=1, le=365)
    stores_titles: Flag
    just_talk: Flag = False
    uses_model: Flag = True
    channel_id: Annotated[Name, PlainSerializer(str)] | None = None

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        return map(cls.dump, filter(None, [members.get(*scope.owner)]))

    @classmethod
    def earliest(cls, scope: ExportScope) -> int | None:
        member = members.get(*scope.owner)
        return member.started_at if member else None

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        """Fills in what a newcomer has left at its default. Whatever they chose here stays."""
        opt_in(ctx, records[0].zone)
        if days.first_begun_after(ctx.db, ctx.user_id, 0) is None:
            member, default = ctx.member, Member(ctx.user_id, 0, "")
            unchosen = {
                name: value
                for name, value in records[0]
                if name not in ("started_at", "zone", "channel_id")  # the channel may not exist here
                and getattr(member, name) == getattr(default, name)
            }
            members.save(ctx.db, replace(member, **unchosen))


def opt_in(ctx: Context, zone: str) -> None:
    if not members.exists(ctx.db, ctx.user_id):
        members.save(ctx.db, Member(ctx.user_id, ctx.now, zone))
