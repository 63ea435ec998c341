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
from domain.sources import token_hash
from domain.time import HOUR
from storage import inbox, sources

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
    if not _is_new(call, event):
        return {"accepted": 0, "ignored": "It has been counted already."}
    # What the bot missed and is redelivered belongs to the day on which it was done, and is no news.
    at = event.at if event.at and HOUR < call.now - event.at < deliveries.REMEMBERED_FOR else call.now
    kept = intake.take_note(call, at, work_on_github(event.work, event.repository))
    if kept and at == call.now and (felt := ON_GITHUB[event.work]):
        feelings = Feelings(call)
        feelings.feel(felt)
        feelings.save()
    return {"accepted": int(kept)}


def _is_new(call: Call, event: GitHubEvent) -> bool:
    """A repository and its organisation may each have a webhook, and a delivery's id is not signed."""
    if not event.identity:
        return True
    key = f"github:{call.user_id}:{token_hash(event.identity)}"
    if inbox.find(call.db, key):
        return False
    inbox.record(call.db, key, call.user_id, inbox.Handled(), call.now + deliveries.REMEMBERED_FOR)
    return True
