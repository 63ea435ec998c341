"""What is done for everyone when the bot starts and stops."""

from bot.services import job_kinds
from bot.services.deals import mishaps
from storage import chat, facts, jobs, model_tasks
from storage.facts import RESTORED_AT
from storage.session import Session


def owed_a_snapshot(db: Session) -> list[int]:
    return jobs.members_with(db, job_kinds.DECAY_MOOD)


def is_newly_restored(db: Session) -> bool:
    return facts.get(db, RESTORED_AT) != facts.get(db, "settled_after_restore")


def settle_after_restore(db: Session, newest_message_id: int) -> None:
    """The database that was replaced has answered those messages."""
    if not is_newly_restored(db):
        return  # another process was quicker
    chat.move_all_cursors(db, newest_message_id)
    model_tasks.clear(db)
    mishaps.hand_over_after_restore(db, int(facts.get(db, RESTORED_AT) or 0), newest_message_id)
    facts.put(db, "settled_after_restore", facts.get(db, RESTORED_AT) or "")
