"""Adds imported tasks, sprints and nudges. What is here already stays, so a repeat changes nothing."""

from dataclasses import replace
from typing import Any

from bot.formats.export.nudges_records import ExperienceRecord, NudgeRecord, SprintRecord, TaskRecord
from bot.services.call import Call
from bot.services.job_kinds import REFOLD_DAYS
from domain.focus.breaks import BreakKind
from domain.nudges.model import KEPT_FOR
from storage import jobs
from storage.focus import breaks
from storage.jobs import Job
from storage.nudges import arbiters, sent, sprints, tasks

Records = list[dict[str, Any]]


def add_tasks(call: Call, records: Records) -> None:
    """Open ones beyond the limit are kept too, and appear as others are ticked off."""
    for task in (TaskRecord.model_validate(record).as_task() for record in records):
        if tasks.get(call.db, call.user_id, task.added_at) is None:
            tasks.save(call.db, call.user_id, task)


def add_sprints(call: Call, records: Records) -> None:
    for sprint in (SprintRecord.model_validate(record).as_sprint() for record in records):
        here = breaks.overlapping(call.db, call.user_id, sprint.start, sprint.end)
        in_the_way = any(each.kind is BreakKind.SPRINT for each in here) or sprint.start > call.now
        if not (in_the_way or sprints.get(call.db, call.user_id, sprint.start)):
            sprints.save(call.db, call.user_id, sprint)
            # A sprint decides what is on duty.
            jobs.schedule(
                call.db, Job(REFOLD_DAYS, call.user_id, call.now, f"{sprint.start}-{sprint.break_until}")
            )
    sprints.keep_newest(call.db, call.user_id)


def add_nudges(call: Call, records: Records) -> None:
    for nudge in (NudgeRecord.model_validate(record).as_nudge() for record in records):
        if 0 <= call.now - nudge.at < KEPT_FOR and sent.get(call.db, call.user_id, nudge.at) is None:
            sent.save(call.db, call.user_id, nudge)


def adopt_experience(call: Call, records: Records) -> None:
    here = arbiters.get(call.db, call.user_id)
    there = ExperienceRecord.model_validate(records[0]).as_experience()
    merged = replace(
        here.experience,
        tallies={**there.tallies, **here.experience.tallies},
        faded_at=here.experience.faded_at or there.faded_at,
        fewer={**there.fewer, **here.experience.fewer},
    )
    arbiters.save(call.db, call.user_id, replace(here, experience=merged))


STEPS = {"tasks": add_tasks, "sprints": add_sprints, "nudges": add_nudges, "nudge_learning": adopt_experience}
