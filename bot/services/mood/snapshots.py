"""The decay job, and snapshots that are taken or asked for."""

from bot.messages import mood as messages
from bot.messages.model import Message
from bot.services import job_kinds
from bot.services.call import Call
from bot.services.mood.feelings import Feelings
from domain.mood.model import Snapshot
from domain.refusal import Refusal
from storage import jobs
from storage.jobs import Job
from storage.mood import log, states

AUTOMATIC_KEPT = 200
MOST_MANUAL = 25
LOG_KEPT = 20_000


def decay(call: Call, _: Job) -> None:
    _take(call, "hourly")


def take_if_owed(call: Call, kind: str) -> None:
    """At start-up and shutdown, in place of the hourly one."""
    for job in jobs.of_kind(call.db, job_kinds.DECAY_MOOD, call.user_id):
        jobs.cancel(call.db, job)
        _take(call, kind)


def take_manual(call: Call, name: str) -> Message:
    manual = [snapshot for snapshot in states.snapshots(call.db, call.member.id) if snapshot.kind == "manual"]
    replaced = [
        old for old in manual if old.at == call.now or (name and old.name.casefold() == name.casefold())
    ]
    if len(manual) - len(replaced) >= MOST_MANUAL:
        raise Refusal(
            f"You have {MOST_MANUAL} snapshots, which is the limit. Give the name of one to replace it."
        )
    for old in replaced:
        states.remove_snapshot(call.db, call.user_id, old)
    taken = {snapshot.name for snapshot in manual}
    name = name or next(
        free for number in range(1, MOST_MANUAL + 2) if (free := f"snapshot {number}") not in taken
    )
    return messages.snapshot_taken(_take(call, "manual", name), replaced=bool(replaced))


def restore(call: Call, typed: str) -> Message:
    """Without a name, the newest that was asked for, or else the newest of all."""
    found = _manual_first(call)
    fitting = [
        s for s in found if not typed or typed.casefold() in (s.name.casefold(), s.kind, f"{s.kind} {s.at}")
    ]
    if not found:
        raise Refusal("There is no snapshot yet; `/mood snapshot` takes one.")
    if not fitting:
        raise Refusal(f'There is no snapshot "{typed}".')
    _take(call, "before restore")
    feelings = Feelings(call)
    feelings.become(fitting[0].mood)
    feelings.save()
    return messages.restored(fitting[0], call.member.zone, call.now)


def choices(call: Call) -> list[tuple[str, str]]:
    found = _manual_first(call)
    return [(messages.snapshot_label(s, call.member.zone, call.now), f"{s.kind} {s.at}") for s in found]


def _manual_first(call: Call) -> list[Snapshot]:
    return sorted(states.snapshots(call.db, call.member.id), key=lambda snapshot: snapshot.kind != "manual")


def _take(call: Call, kind: str, name: str = "") -> Snapshot:
    feelings = Feelings(call)
    feelings.save(snapshot_follows=False)
    states.add_snapshot(call.db, call.user_id, snapshot := Snapshot(call.now, kind, feelings.mood, name))
    states.trim_snapshots(call.db, call.user_id, AUTOMATIC_KEPT)
    log.trim(call.db, call.user_id, LOG_KEPT)
    return snapshot
