from dataclasses import replace
from typing import Any

from bot.messages import members as messages
from bot.messages.model import Message
from bot.services import job_kinds
from bot.services.call import Call
from bot.services.speaking import destination_of
from domain.members import NEVER, Hours, Member
from domain.refusal import Refusal
from domain.shifts import day_start_for, is_cut_by_day_start, sleeps_at_day_start
from storage import jobs, members, outbox
from storage.focus import days


def ask_zone(call: Call, day_start: int | None) -> Message:
    if member := members.get(call.db, call.user_id):
        return messages.welcome(member, call.now, again=True)
    return messages.ask_zone(call.now, day_start)


def has_started(call: Call) -> bool:
    return members.exists(call.db, call.user_id)


def start(call: Call, zone: str | None, day_start: int | None, *, told: bool = False) -> Message:
    """Opts in. For somebody who is in already, it changes only what was given."""
    known = members.get(call.db, call.user_id)
    member = known or (Member(call.user_id, call.now, zone) if zone else call.member)
    member = replace(
        member, zone=zone or member.zone, day_start=member.day_start if day_start is None else day_start
    )
    if known:
        save_settings(call, member)
    else:
        members.save(call.db, member)
    return messages.welcome(member, call.now, again=known is not None, told=told)


def show_settings(call: Call) -> Message:
    return messages.settings(call.member, call.persona, call.installation.model)


def change_settings(call: Call, changes: dict[str, Any]) -> Message:
    old, terms, changes = call.member, call.installation.model, dict(changes)
    if "persona" in changes:
        changes["persona"] = _persona_id(call, changes["persona"])
    if "shares_titles" in changes:
        changes["titles_may_go_to"] = terms.host if changes.pop("shares_titles") and terms else ""
    new = replace(old, **changes)
    if "channel_id" in changes:
        new = replace(new, unreachable=False)
        if new.channel_id != old.channel_id:  # they may be leaving that place because others read it
            outbox.remove_all(call.db, old.id, destination_of(old))
    save_settings(call, new)
    return messages.settings(
        new, call.installation.personas.get(new.persona), terms, _saved_note(call, old, new)
    )


def present(call: Call) -> Member:
    return call.member


def set_hours(call: Call, working: Hours, sleep: Hours, rest_days: frozenset[int]) -> Message:
    """Works out the start of their day, which few would think of changing."""
    old = call.member
    new = replace(old, working_hours=working, quiet_hours=sleep, rest_days=rest_days)
    sleep_has_moved = sleep not in (old.quiet_hours, NEVER)
    if is_cut_by_day_start(new) or (sleep_has_moved and not sleeps_at_day_start(new)):
        new = replace(new, day_start=day_start_for(sleep))
    save_settings(call, new)
    return messages.hours_set(new, _saved_note(call, old, new))


def _saved_note(call: Call, old: Member, new: Member) -> str:
    today = days.last_begun_by(call.db, call.user_id, call.now)
    return messages.saved_note(old, new, today_is_scored=today is not None and today.end > call.now)


def choose_to_just_talk(call: Call) -> Message:
    save_settings(call, replace(call.member, just_talk=True))
    return messages.JUST_TALKING


def save_settings(call: Call, new: Member) -> None:
    if new.title_days < call.member.title_days:
        _retime(call, job_kinds.EXPIRE_TITLES)
    if new.zone != call.member.zone:  # a reminder may repeat by the wall clock
        _retime(call, job_kinds.WAKE_REMINDER)
    members.record_privacy_choices(call.db, call.now, call.member, new)
    members.save(call.db, new)


def _retime(call: Call, kind: str) -> None:
    """Each of these jobs works out its own time again when it runs."""
    for job in jobs.of_kind(call.db, kind, call.user_id):
        jobs.schedule(call.db, job._replace(due_at=call.now))


def _persona_id(call: Call, typed: str) -> str:
    personas = call.installation.personas.by_id
    for persona in personas.values():
        if typed.strip().lower() in (persona.id, persona.name.lower()):
            return persona.id
    raise Refusal(f'There is no persona "{typed}". There are: {", ".join(personas)}.')
