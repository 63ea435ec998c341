"""A phone's openings and closings become time in its apps."""

from bot.formats.senders.phone import PhoneEvents
from bot.services import deliveries
from bot.services.call import Call
from bot.services.deliveries import Answer
from bot.services.focus import intake
from domain.focus.spans import Kind
from domain.senders import phone
from domain.time import DAY, QUARTER, quarter_of
from storage import jobs
from storage.focus import spans
from storage.jobs import Job

FOLLOW_OPEN_APP = "follow_open_app"


def take_events(call: Call, source_id: str, events: PhoneEvents) -> Answer:
    accepted = intake.take_marks(call, events.marks, phone.uses(call.now))
    openings = [mark.start for mark in events.marks if mark.content.kind is Kind.OPENED]
    if accepted and openings:
        # The quarter hour in which an app without a close stops counting, and the one before.
        last = quarter_of(max(openings) + phone.WITHOUT_A_CLOSE)
        for end in (last, last + QUARTER):
            if end > call.now:
                _follow_at(call, end)
    if not events.passed_over:
        return {"accepted": accepted}
    deliveries.note_failure(call, source_id, f"An event was passed over: {events.passed_over[0]}")
    return {"accepted": accepted, "passed_over": events.passed_over}


def follow_open_app(call: Call, job: Job) -> None:
    """An app that is still open counts only up to the present, so each quarter hour's end adds to it."""
    end = int(job.subject)
    marks = spans.touching(call.db, call.user_id, end - DAY, call.now, Kind.OPENED, Kind.CLOSED)
    still_open = [mark for mark in phone.left_open(marks) if end - mark.start <= phone.LONGEST_USE + QUARTER]
    start = min([end - QUARTER, *(mark.start for mark in still_open)])
    intake.redraw(call, phone.uses(call.now, still_open), start, end)
    for opened in still_open:
        if due_at := phone.next_look_at(opened, call.now):
            _follow_at(call, due_at)


def _follow_at(call: Call, end: int) -> None:
    jobs.schedule(call.db, Job(FOLLOW_OPEN_APP, call.user_id, end, str(end)))
