"""Members, who is blocked, and how much each may store."""

from typing import NamedTuple

from domain.members import Hours, Member, Tone, Updates
from storage import tombstones
from storage.registry import declare_tombstone
from storage.session import Session

# For a tombstone's statements: its member as they were at the time. They may have opted in again since.
THEY = "(SELECT id FROM members WHERE id = CAST(:id AS BIGINT) AND started_at <= :at)"
_VALUE = "CAST(:part AS BIGINT)"

MEMBER_ERASED = declare_tombstone("member", f"DELETE FROM members WHERE id = {THEY}", permanent=True)
_MODEL = declare_tombstone("model", f"UPDATE members SET uses_model = {_VALUE} WHERE id = {THEY}")
_TITLES_KEPT_FROM_MODEL = declare_tombstone(
    "titles kept from model", f"UPDATE members SET titles_may_go_to = '' WHERE id = {THEY}"
)
# They may have left the old channel because others read it.
_CHANNEL = declare_tombstone(
    "channel", f"UPDATE members SET channel_id = NULLIF({_VALUE}, 0), unreachable = 0 WHERE id = {THEY}"
)

BLOCK = declare_tombstone(
    "block", "INSERT INTO blocked (user_id, at) VALUES (CAST(:id AS BIGINT), :at) ON CONFLICT DO NOTHING"
)
UNBLOCK = declare_tombstone(
    "unblock", "DELETE FROM blocked WHERE user_id = CAST(:id AS BIGINT)", undoes=BLOCK
)

_KEEP_DAYS = declare_tombstone(
    "keep days",
    f"UPDATE members SET title_days = {_VALUE} WHERE id = {THEY}",
    # Each of these jobs works out its own time again.
    f"UPDATE jobs SET due_at = :at WHERE member_id = {THEY} AND kind = 'expire_titles' AND due_at > :at",
)


def get(db: Session, member_id: int) -> Member | None:
    row = db.row("SELECT * FROM members WHERE id = ?", member_id)
    if row is None:
        return None
    return Member(
        id=row["id"],
        started_at=row["started_at"],
        zone=row["zone"],
        day_start=row["day_start"],
        goal_minutes=row["goal_minutes"],
        working_hours=Hours(row["work_start"], row["work_end"]),
        rest_days=frozenset(map(int, row["rest_days"])),
        quiet_hours=Hours(row["quiet_start"], row["quiet_end"]),
        daily_cap=row["daily_cap"],
        persona=row["persona"],
        tone=Tone(row["tone"]),
        nickname=row["nickname"],
        updates=Updates(row["updates"]),
        channel_id=row["channel_id"],
        title_days=row["title_days"],
        stores_titles=bool(row["stores_titles"]),
        just_talk=bool(row["just_talk"]),
        uses_model=bool(row["uses_model"]),
        told_of_model=row["told_of_model"],
        titles_may_go_to=row["titles_may_go_to"],
        unreachable=bool(row["unreachable"]),
    )


def save(db: Session, member: Member) -> None:
    values = {
        "started_at": member.started_at,
        "zone": member.zone,
        "day_start": member.day_start,
        "goal_minutes": member.goal_minutes,
        "work_start": member.working_hours.start,
        "work_end": member.working_hours.end,
        "rest_days": "".join(map(str, sorted(member.rest_days))),
        "quiet_start": member.quiet_hours.start,
        "quiet_end": member.quiet_hours.end,
        "daily_cap": member.daily_cap,
        "persona": member.persona,
        "tone": member.tone.value,
        "nickname": member.nickname,
        "updates": member.updates.value,
        "channel_id": member.channel_id,
        "title_days": member.title_days,
        "stores_titles": int(member.stores_titles),
        "just_talk": int(member.just_talk),
        "uses_model": int(member.uses_model),
        "told_of_model": member.told_of_model,
        "titles_may_go_to": member.titles_may_go_to,
        "unreachable": int(member.unreachable),
    }
    db.put("members", {"id": member.id}, values)


def set_unreachable(db: Session, member_id: int, unreachable: bool) -> None:
    db.run("UPDATE members SET unreachable = ? WHERE id = ?", int(unreachable), member_id)


def exists(db: Session, member_id: int) -> bool:
    return db.value("SELECT 1 FROM members WHERE id = ?", member_id) is not None


def all_ids(db: Session) -> list[int]:
    return [row[0] for row in db.rows("SELECT id FROM members ORDER BY id")]


def erase(db: Session, member_id: int) -> None:
    """Deletes the member, and by cascade every personal row."""
    db.run("DELETE FROM members WHERE id = ?", member_id)


def erased_since(db: Session, member_id: int, since: int) -> bool:
    """Whether the table of tombstones shows such an erasure. A shared database keeps them all."""
    sql = "SELECT 1 FROM tombstones WHERE kind = ? AND id = ? AND at >= ?"
    return bool(db.value(sql, MEMBER_ERASED, str(member_id), since))


def record_privacy_choices(db: Session, at: int, old: Member, new: Member) -> None:
    """Leaves a tombstone for each changed setting that a restore must not undo."""
    changes = {
        _MODEL: (old.uses_model != new.uses_model, int(new.uses_model)),
        _TITLES_KEPT_FROM_MODEL: (old.titles_may_go_to and not new.titles_may_go_to, 0),
        _KEEP_DAYS: (old.title_days != new.title_days, new.title_days),
        _CHANNEL: (old.channel_id != new.channel_id, new.channel_id or 0),
    }
    for kind, (changed, value) in changes.items():
        if changed:
            tombstones.record(db, tombstones.Tombstone(at, kind, f"{new.id}/{value}"))


def is_blocked(db: Session, user_id: int) -> bool:
    return db.value("SELECT 1 FROM blocked WHERE user_id = ?", user_id) is not None


def block(db: Session, user_id: int, now: int) -> None:
    db.run("INSERT INTO blocked (user_id, at) VALUES (?, ?) ON CONFLICT DO NOTHING", user_id, now)


def unblock(db: Session, user_id: int) -> bool:
    return db.run("DELETE FROM blocked WHERE user_id = ?", user_id) == 1


def newest_blocked(db: Session, limit: int) -> list[int]:
    return [row[0] for row in db.rows("SELECT user_id FROM blocked ORDER BY at DESC LIMIT ?", limit)]


class Allowance(NamedTuple):
    """How many bytes of raw activity a member stores, and the cap on them."""

    used: int
    cap: int  # 0 for none


def get_allowance(db: Session, member_id: int, default_cap: int) -> Allowance:
    row = db.row(
        "SELECT used, COALESCE(own_cap, ?) FROM allowances WHERE member_id = ?", default_cap, member_id
    )
    return Allowance(*row) if row else Allowance(0, default_cap)


def use_allowance(db: Session, member_id: int, size: int) -> None:
    """Adds to a running total, because adding the rows up at every post would be too slow."""
    if size:
        db.run(
            """INSERT INTO allowances (member_id, used) VALUES (?, ?)
            ON CONFLICT (member_id) DO UPDATE SET used = allowances.used + excluded.used""",
            member_id,
            size,
        )


def set_cap(db: Session, member_id: int, cap: int | None) -> None:
    db.put(
        "allowances", {"member_id": member_id}, {"used": get_allowance(db, member_id, 0).used, "own_cap": cap}
    )
