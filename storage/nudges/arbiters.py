import json

from domain.nudges.arbiter import Arbiter
from domain.nudges.experience import Experience, Tally
from domain.nudges.model import Kind
from storage.session import Row, Session, parsed


def _experience(row: Row) -> Experience:
    stored = json.loads(row["experience"])
    return Experience(
        {name: Tally(*map(float, tally)) for name, tally in dict(stored["tallies"]).items()},
        int(stored["faded_at"]),
        {Kind(kind): int(presses) for kind, presses in dict(stored["fewer"]).items()},
        {Kind(kind): float(credit) for kind, credit in dict(stored["credit"]).items()},
    )


def get(db: Session, member_id: int) -> Arbiter:
    row = db.row("SELECT * FROM arbiters WHERE member_id = ?", member_id)
    if row is None:
        return Arbiter()
    return Arbiter(
        row["snoozed_until"], row["tone_chosen_at"], parsed("arbiters", _experience, row) or Experience()
    )


def snoozed_until(db: Session, member_id: int) -> int:
    return int(db.value("SELECT snoozed_until FROM arbiters WHERE member_id = ?", member_id) or 0)


def save(db: Session, member_id: int, arbiter: Arbiter) -> None:
    learned = arbiter.experience
    tallies = {name: [round(part, 4) for part in tally] for name, tally in learned.tallies.items()}
    values = {
        "snoozed_until": arbiter.snoozed_until,
        "tone_chosen_at": arbiter.tone_chosen_at,
        "experience": json.dumps(vars(learned) | {"tallies": tallies}, separators=(",", ":")),
    }
    db.put("arbiters", {"member_id": member_id}, values)
