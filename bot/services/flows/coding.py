"""An editor's beats count as focus. Work on GitHub proves no minutes, and moves the mood."""

from bot.formats.senders import wakatime
from bot.formats.senders.github import PING, GitHubEvent
from bot.messages.senders import status_bar as messages
from bot.services import deliveries
from bot.services.call import Call
from bot.services.deliveries import Answer
from bot.services.focus import calendar, intake, views
from bot.services.mood.feelings import Feelings
from domain.senders import heartbeats
from domain.senders.notes import ON_GITHUB, work_on_github
from storage import sources

_WHO = "I don't know your GitHub login. Revoke this source, and add it again with `login`."


def take_beats(call: Call, source_id: str, beats: wakatime.Beats) -> Answer:
    intake.take_marks(call, beats.marks, heartbeats.runs(call.installation.heartbeat_gap))
    if beats.first_error:
        deliveries.note_failure(call, source_id, beats.first_error)
    return {"responses": beats.responses}


def status_bar(call: Call) -> Answer:
    day = views.up_to_the_minute(call, calendar.today(call)).day
    return wakatime.status_bar(messages.status(day, with_meter=not call.member.just_talk), day.focused)


def take_github(call: Call, source_id: str, event: GitHubEvent) -> Answer:
    source = sources.get(call.db, source_id)
    login = source.login if source else ""
    if event.name == PING and not login:  # it is sent in the name of whoever added the webhook
        sources.set_login(call.db, source_id, event.sender)
    if event.work is None:
        return {"accepted": 0}
    if not event.sender or event.sender.casefold() != (login or event.owner).casefold():
        if not login:
            deliveries.note_failure(call, source_id, _WHO)
        return {"accepted": 0, "ignored": "It is not the work of this source's login."}
    kept = intake.take_note(call, call.now, work_on_github(event.work, event.repository))
    if kept and (felt := ON_GITHUB[event.work]):
        feelings = Feelings(call)
        feelings.feel(felt)
        feelings.save()
    return {"accepted": int(kept)}
