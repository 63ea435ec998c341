"""Live scores move the mood and the world, and start a cycle. The mood colours what is said."""

from bot.services.call import Call
from bot.services.flows import changed_days, cycles, world
from bot.services.focus import announce, scoring
from bot.services.mood.feelings import Feelings
from domain.focus.reactions import react
from domain.mood.model import Event
from storage.jobs import Job


def score_stale(call: Call, job: Job) -> None:
    change = scoring.score_stale(call, job)
    if change is None:
        return
    report = change.report
    if not (had_card := announce.has_card(call, report.day)):
        announce.post_card(call, report)
    if not report.day.archived and (reaction := react(report, call.now)):
        feelings = Feelings(call)
        feelings.meet()
        for run in reaction.runs_reached:
            feelings.feel(Event.SUCCESSFUL_HELP if run > 0 else Event.DISTRACTION)
        cycles.after_interval(call, report, reaction, feelings)
        changed_days.follow_now(call, report, change.since)
        world.after_live_score(call, feelings)
        feelings.save()
    else:  # history comes in slices, and one job serves all of a day's
        scoring.note_change(call, report.day)
    if had_card:  # last, because an edit can wait, and a nudge that was queued behind it would wait too
        announce.edit_card(call, report)
