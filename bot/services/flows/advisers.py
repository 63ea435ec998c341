"""Each adviser looks at one thing, and may propose a nudge. None of them sends anything."""

from bot.messages.focus import days as day_messages
from bot.messages.focus.voice import Voice
from bot.messages.model import Message
from bot.messages.nudges import advice as messages
from bot.services.call import Call
from bot.services.habits import battery, points
from bot.services.nudges import sprints
from bot.services.nudges.arbitration import Arbitration, Proposal
from domain.focus.breaks import BreakKind
from domain.focus.reactions import Reaction
from domain.focus.report import Report
from domain.focus.spans import Kind as SpanKind
from domain.habits.battery import Concern
from domain.nudges import advice
from domain.nudges.model import Kind
from domain.time import MINUTE, QUARTER, local
from storage.focus import spans
from storage.nudges import sprints as stored_sprints
from storage.nudges import tasks
from storage.rooms import stays

LOOKS_AHEAD = 30 * MINUTE


def on_the_interval(
    call: Call, report: Report, reaction: Reaction, voice: Voice, arbiter: Arbitration, now_in: set[BreakKind]
) -> list[Proposal]:
    """Nothing nags off duty, and only drifting interrupts a sprint."""
    scores, occasion = advice.unbroken(report.scored), reaction.occasion
    on_duty = reaction.step.on_duty and not now_in & {BreakKind.DONE, BreakKind.SPRINT_BREAK}
    sprinting = BreakKind.SPRINT in now_in
    found: dict[Kind, Message | None] = {}
    if occasion and occasion.nags and (on_duty or sprinting) and not _phone_is_put_down(call):
        found[Kind.DRIFT] = day_messages.nudge(report, reaction, voice)
    elif occasion and not (occasion.nags or sprinting) and advice.earns_praise(report.scored):
        found[Kind.PRAISE] = day_messages.nudge(report, reaction, voice)
    if not now_in & {BreakKind.SPRINT, BreakKind.SPRINT_BREAK}:
        found[Kind.BREAK] = _a_break(call, scores)
    if on_duty and not sprinting:
        found[Kind.SLUMP] = _a_slump(call, report, arbiter)
        found[Kind.CHECK_IN] = _a_check_in(call, report, scores, arbiter)
    last = reaction.step.interval
    return [
        Proposal(kind, said, last.end, str(last.start), scores[0]) for kind, said in found.items() if said
    ]


def on_the_battery(call: Call) -> tuple[Proposal, Concern] | None:
    if not battery.any_unplugged(call):
        return None
    needed_until, needed_for = None, ""
    if sprint := sprints.running(call):
        needed_until, needed_for = sprint.end, "your sprint"
    else:
        block = points.outlook(call).next_focus_block(call.now)
        if block and block[0] <= call.now + LOOKS_AHEAD:
            needed_until, needed_for = block[1], "the hours in which you usually focus"
    concern = battery.concern(call, needed_until)
    if concern is None:
        return None
    return Proposal(Kind.BATTERY, Message(messages.battery(concern, needed_for)), call.now), concern


def _phone_is_put_down(call: Call) -> bool:
    """A nudge would only have them pick it up again."""
    recent = spans.touching(call.db, call.user_id, call.now - 2 * QUARTER, call.now)
    seen = [
        (each.end, each.content.kind is SpanKind.CLOSED)
        for each in recent
        if each.content.kind is not SpanKind.ROOM
    ]
    return max(seen, default=(0, False))[1]


def _a_break(call: Call, scores: list[int]) -> Message | None:
    run = advice.focused_for(scores)
    if run < advice.BREAK_AFTER or (run - advice.BREAK_AFTER) % advice.BREAK_AGAIN_AFTER:
        return None
    if stays.get(call.db, call.user_id):  # a room shows no gaps, and its check-in suggests the break
        return None
    sprinted = stored_sprints.begun_between(call.db, call.user_id, call.now - run * QUARTER, call.now)
    return None if any(sprint.rest for sprint in sprinted) else messages.take_a_break(run * QUARTER, call.now)


def _a_slump(call: Call, report: Report, arbiter: Arbitration) -> Message | None:
    soon, day = call.now + LOOKS_AHEAD, report.day
    in_this_hour = local(soon, call.member.zone).hour == local(call.now, call.member.zone).hour
    if in_this_hour or not day.working_hours.hold(soon, day.zone):
        return None
    outlook = points.outlook(call)
    slump = None if outlook.slump_at(call.now) else outlook.slump_at(soon)
    if slump is None or arbiter.sent_since(day.start, Kind.SLUMP):
        return None
    return messages.slump_ahead(slump, call.member.zone)


def _a_check_in(call: Call, report: Report, scores: list[int], arbiter: Arbitration) -> Message | None:
    if not advice.is_muddled(scores) or arbiter.sent_since(report.day.start, Kind.CHECK_IN):
        return None
    # Others can read a channel, so a task is named only by DM.
    waiting = [] if call.member.channel_id else tasks.still_open(call.db, call.user_id)
    return messages.check_in(waiting[0] if waiting else None)
