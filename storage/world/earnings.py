"""What a member has been paid for, and the totals of their history."""

from datetime import date

from domain.world.earning import Earnings
from storage.session import Row, Session, parsed


def _earnings(row: Row) -> Earnings:
    return Earnings(int(row["hours"]), int(row["rests"]), int(row["talks"]), row["talked_on"])


def get(db: Session, member_id: int) -> Earnings:
    row = db.row("SELECT * FROM world_earnings WHERE member_id = ?", member_id)
    return (row and parsed("world_earnings", _earnings, row)) or Earnings()


def save(db: Session, member_id: int, earnings: Earnings) -> None:
    db.put("world_earnings", {"member_id": member_id}, vars(earnings))


def focused_in_all(db: Session, member_id: int) -> int:
    return int(db.value("SELECT SUM(focused) FROM days WHERE member_id = ?", member_id) or 0)


def rests_besides(db: Session, member_id: int, on: date) -> int:
    sql = "SELECT SUM(rests) FROM world_rests WHERE member_id = ? AND date <> ?"
    return int(db.value(sql, member_id, on.isoformat()) or 0)


def note_rests(db: Session, member_id: int, on: date, rests: int) -> None:
    key = {"member_id": member_id, "date": on.isoformat()}
    if rests != (
        db.value("SELECT rests FROM world_rests WHERE member_id = ? AND date = ?", *key.values()) or 0
    ):
        db.put("world_rests", key, {"rests": rests})
