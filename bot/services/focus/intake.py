"""Takes in spans: private parts off, joined with what is stored, and marked for scoring."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

from bot.formats.activity import Sliced, Wishes, only_collected
from bot.formats.spans import Read, unpack
from bot.services import job_kinds
from bot.services.call import Call
from bot.services.focus import archive, packing
from bot.services.focus.scoring import RESCORED_EVERY, mark_stale, schedule_scoring
from domain.focus.breaks import BreakKind, mask_of
from domain.focus.judge import Judge
from domain.focus.privacy import OUT_OF_STEP, blank_behind_private_tabs, collected, redact
from domain.focus.ranges import Layer, quarters, union
from domain.focus.spans import Content, Drawing, Kind, Span, affected, inside, join, outside
from domain.refusal import NotStarted, TooFast
from domain.rooms import leaderboard
from domain.time import QUARTER
from storage import allowances, jobs
from storage.focus import breaks, rules, spans, terms, uploads
from storage.jobs import Job
from storage.rooms import self_reported
from storage.senders import notes
from storage.session import parsed

MOST_SLICES_WAITING = 1_000


def wishes(call: Call) -> Wishes:
    judge = call.judge()
    return Wishes(judge.rules, judge.stores_titles, uncollected(call))


def uncollected(call: Call) -> list[Layer[bool]]:
    return mask_of(breaks.of_kind(call.db, call.user_id, BreakKind.UNCOLLECTED), BreakKind.UNCOLLECTED)


def check_room(call: Call, size: int) -> None:
    _check_room(allowances.get(call.db, call.user_id, call.installation.member_cap), size)


def _check_room(allowance: allowances.Allowance, size: int) -> None:
    """Room comes back as titles expire, so a sender is told to try again and loses nothing."""
    used, cap = allowance
    if cap and used + size > cap:
        raise TooFast(
            f"That would take your stored activity past your cap of {cap / 10**6:,.0f} MB. Keep titles for "
            "fewer days (`/data privacy`), or ask the operator for more room.",
            retry_seconds=3_600,
        )


def take_spans(call: Call, read: Read) -> dict[str, Any]:
    own = terms.of_member(call.db, call.user_id, call.installation.member_cap)
    if own is None:
        raise NotStarted
    if own.has_paused_collection:
        read = only_collected(read, uncollected(call))
    _check_room(own.allowance, spans.size_of(read.spans))
    own_rules = rules.of_member(call.db, call.user_id) if own.has_rules else ()
    _store(call, Judge(call.installation.table, own_rules, own.stores_titles), read.spans, RESCORED_EVERY)
    return {"accepted": read.accepted}


def take_upload(call: Call, upload: Sliced) -> dict[str, Any]:
    """Saving it whole earns the answer. Applying it here would keep everyone else waiting."""
    if uploads.waiting(call.db, call.user_id) > MOST_SLICES_WAITING:
        raise TooFast("Your earlier uploads are still being applied. Send this one again shortly.", 30)
    check_room(call, sum(map(len, upload.slices)))
    uploads.add(call.db, call.user_id, upload.slices)
    jobs.schedule(call.db, Job(job_kinds.APPLY_UPLOAD, call.user_id, call.now))
    return {"accepted": upload.accepted}


def take_activity(call: Call, found: Read | Sliced) -> dict[str, Any]:
    return take_spans(call, found) if isinstance(found, Read) else take_upload(call, found)


def take_note(call: Call, at: int, content: Content) -> bool:
    """False where collection was paused."""
    at = notes.free_instant(call.db, call.user_id, at)
    archive.owe_summary(call)
    return bool(take_spans(call, Read([Span(at, at, content)], 1))["accepted"])


def take_marks(call: Call, arrived: Sequence[Span], drawing: Drawing) -> int:
    """The marks are kept, so what is drawn between them is the same in any order of arrival."""
    marks = collected(arrived, uncollected(call))
    check_room(call, 2 * spans.size_of(marks))  # each may start a span
    safe = sorted(redact(marks, call.judge()))
    for start, end in union((mark.start - drawing.reach, mark.start + drawing.reach) for mark in safe):
        first, last = (bisect_left(safe, edge, key=lambda mark: mark.start) for edge in (start, end))
        redraw(call, drawing, start, end, safe[first:last])
    return len(marks)


def redraw(call: Call, drawing: Drawing, start: int, end: int, arrived: Sequence[Span] = ()) -> None:
    kinds = (*drawing.marks, drawing.drawn)
    stored = set(spans.touching(call.db, call.user_id, start - drawing.reach, end + drawing.reach, *kinds))
    marks = sorted({span for span in stored if span.content.kind in drawing.marks}.union(arrived))
    kept = [rest for span in stored for rest in outside(span, start, end)]
    drawn = collected(inside(drawing.draw(marks), start, end), uncollected(call))
    rewrite(call, call.judge(), stored, [*marks, *kept, *drawn])


def apply_next_slice(call: Call, job: Job) -> None:
    if packed := uploads.take_first(call.db, call.user_id):
        store(call, parsed("upload_slices", unpack, packed) or [])
        jobs.schedule(call.db, job._replace(due_at=call.now, attempts=0))
    else:
        schedule_scoring(call)


def store(call: Call, arrived: Sequence[Span]) -> None:
    _store(call, call.judge(), arrived)


def _store(call: Call, judge: Judge, arrived: Sequence[Span], slack: int = 0) -> None:
    safe = redact(arrived, judge)
    # Neighbours are fetched together, to save a query for each span.
    stretches = union((span.start - OUT_OF_STEP, span.end + OUT_OF_STEP) for span in safe)
    stored = {span for start, end in stretches for span in spans.touching(call.db, call.user_id, start, end)}
    rewrite(call, judge, stored, [*stored, *safe], slack)


def rewrite(call: Call, judge: Judge, stored: set[Span], wanted: Iterable[Span], slack: int = 0) -> None:
    """Writes only the difference, so a repeated post writes nothing. Scoring may wait for the slack."""
    whole = join(wanted)
    safe = blank_behind_private_tabs(whole, judge)
    joined = set(whole if safe == whole else join(safe))
    removed, added = stored - joined, joined - stored
    spans.replace(call.db, call.user_id, removed, added)
    mark_stale(call, affected(removed, added), slack)
    if added and not stored:  # each stretch of activity asks once, and the job then keeps itself going
        packing.schedule(call)
    if entries := [span for span in removed | added if span.content.kind is Kind.MANUAL]:
        _note_self_reported(call, entries)


def _note_self_reported(call: Call, changed: Sequence[Span]) -> None:
    """A leaderboard marks this time, also after its spans have expired."""
    since = call.now - leaderboard.LOOKS_BACK
    if starts := quarters((max(span.start, since), span.end) for span in changed if span.end > since):
        entries = spans.touching(call.db, call.user_id, starts[0], starts[-1] + QUARTER, Kind.MANUAL)
        self_reported.save(call.db, call.user_id, leaderboard.self_reported(entries, starts), call.now)
        jobs.schedule(
            call.db, Job(job_kinds.EXPIRE_BOARD_MARKS, call.user_id, leaderboard.expiry_of(starts[0]))
        )
