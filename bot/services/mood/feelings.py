"""One member's mood within one unit or query. It is always aged to the present when it is loaded."""

from dataclasses import replace
from datetime import timedelta

from bot.messages.chat.speaker import Speaker
from bot.services import job_kinds
from bot.services.call import Call
from domain.chat.turns import TEXT_KEPT
from domain.focus.breaks import BreakKind
from domain.focus.days import natural_date, natural_start
from domain.focus.ranges import Layer, mask
from domain.members import Tone
from domain.mood import events, voice
from domain.mood.ageing import aged
from domain.mood.model import Entry, Event, Mood
from domain.time import DAY, HOUR
from storage import jobs
from storage.focus import breaks
from storage.jobs import Job
from storage.mood import log, states


class Feelings:
    def __init__(self, call: Call) -> None:
        self._call, self._rules = call, call.installation.mood_rules
        member = call.member
        stored = states.get(call.db, member.id) or Mood(member.started_at, member.started_at)
        self.mood, self.unsaved = aged(stored, call.now, excused(call, stored.aged_to), self._rules)

    def meet(self) -> None:
        self._take(*events.meet(self.mood, self._call.now, self._rules))

    def feel(self, event: Event, message: str = "", confidence: float = 1.0) -> None:
        mood, (first, *more) = events.feel(self.mood, event, self._call.now, self._rules)
        self._take(mood, [replace(first, message=message, confidence=confidence), *more])

    def become(self, other: Mood) -> None:
        """Takes another state's emotions, and keeps its own sense of time."""
        after = replace(self.mood, emotions=other.emotions, momentum=other.momentum)
        entry = Entry(self._call.now, Event.RESTORED, self.mood.emotions, after.emotions, after.momentum)
        self._take(after, [entry])

    def save(self, *, snapshot_follows: bool = True) -> None:
        db, member_id = self._call.db, self._call.user_id
        states.save(db, member_id, self.mood)
        for entry in self.unsaved:
            log.add(db, member_id, entry)
            if entry.type == Event.SERIOUS_TALK:
                jobs.schedule(db, Job(job_kinds.FORGET_SERIOUS_TALK, member_id, entry.at + TEXT_KEPT))
        if self.unsaved and snapshot_follows:  # the job's row is also the mark that a snapshot is owed
            jobs.schedule(db, Job(job_kinds.DECAY_MOOD, member_id, self._call.now + HOUR))
        self.unsaved = []

    def speaker(self, seed: str, recent: tuple[str, ...] = ()) -> Speaker:
        call, mood, member = self._call, self.mood, self._call.member
        plain = member.tone is Tone.PLAIN
        serious, welcome = call.now < mood.serious_until, call.now < mood.welcome_until
        delivery = voice.delivery_of(mood.emotions, call.persona, self._rules)
        if serious:
            delivery = voice.SERIOUS
        elif plain:
            delivery = voice.PLAIN
        elif welcome:
            delivery = voice.welcoming(delivery)
        return Speaker(
            delivery,
            call.persona,
            seed,
            member.nickname,
            feeling=mood.strongest if mood.emotions[mood.strongest] > voice.WORTH_A_REMARK else None,
            may_remark=not (plain or serious or welcome) and voice.worth_a_remark(mood, call.now) is not None,
            plain=plain,
            serious=serious,
            welcome=welcome,
            just_talk=member.just_talk,
            recent=recent,
        )

    def _take(self, mood: Mood, entries: list[Entry]) -> None:
        self.mood = mood
        self.unsaved += entries


def excused(call: Call, since: int) -> list[Layer[bool]]:
    """Pauses and rest days, which count as contact."""
    member = call.member
    taken = breaks.overlapping(call.db, member.id, since, call.now + 1)
    ranges = [(pause.start, pause.end) for pause in taken if pause.kind is not BreakKind.DONE]
    # Of a long absence, ageing looks only at the first days and the last.
    for begin in {since, max(since, call.now - 6 * DAY)} if member.rest_days else ():
        first = natural_date(member, begin)
        for on in (first + timedelta(days=n) for n in range(min(8, (call.now - begin) // DAY + 3))):
            if on.weekday() in member.rest_days:
                ranges.append((natural_start(member, on), natural_start(member, on + timedelta(days=1))))
    return mask(ranges)
