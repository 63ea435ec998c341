"""The words of each kind of nudge that is not about a score, and the buttons under all of them."""

from dataclasses import replace

from bot.messages import words
from bot.messages.model import Button, Message, Style
from domain.habits.battery import Concern, Why
from domain.habits.outlook import Prediction
from domain.nudges.model import Kind
from domain.nudges.tasks import Task
from domain.sources import Source
from domain.time import DAY, HOUR, MINUTE

_BREAKS = (
    "That's {} of focus without a gap. Ten minutes away would do you good, and is never a bad score.",
    "{} straight. Stand up and get something to drink; the meter waits for you.",
    "You've been at it for {}. Finish the thought, then take a short walk.",
    "After {} of work, your eyes have earned ten minutes of something far away.",
    "No break in {}. Note where you are, and step away for a bit. It costs you no score.",
)


def with_answers(message: Message, kind: Kind, member_id: int, at: int) -> Message:
    def button(label: str, answer: str, style: Style = Style.PLAIN) -> Button:
        return Button(label, f"nudge.answer:{member_id}:{at}:{answer}", style)

    answers = [button("Snooze", "snooze"), button("Not now", "not_now"), button("Fewer of these", "fewer")]
    if kind.is_news:
        answers = [button("No more of these", "fewer")]
    if kind in (Kind.DRIFT, Kind.CHECK_IN):
        answers.insert(0, button("That was work", "was_work", Style.GOOD))
    if kind is Kind.DRIFT:
        answers.insert(1, Button("Day off", f"rest.take:{member_id}:{at}"))
    return replace(message, rows=(*message.rows, tuple(answers)))


def take_a_break(focused: int, now: int) -> Message:
    line = _BREAKS[(now // DAY + focused // HOUR) % len(_BREAKS)]
    return Message(f"☕ {line.format(words.duration(focused))}")


def slump_ahead(slump: Prediction, zone: str) -> Message:
    return Message(
        f"📉 Your focus usually dips from {words.clock_time(slump.start, zone)}: about "
        f"{slump.score:.1f}, against "
        f"your usual {slump.average:.1f}. A break or an easy task may suit that hour.\n"
        f"-# From {words.counted(slump.points, 'quarter hour')}; {slump.confidence:.0%} sure.",
        rows=((Button("Sprint through it", "sprint.start:"),),),
    )


def check_in(task: Task | None) -> Message:
    if task:
        return Message(
            f"👋 “{words.plain(task.text)}” is still on your list. Shall we give it a sprint?",
            rows=((Button("Start a sprint on it", f"sprint.start:{task.added_at}", Style.PRIMARY),),),
        )
    return Message(
        "👋 The last hour was neither work nor play, as far as I can tell. Would a sprint help?",
        rows=(
            (Button("Start a sprint", "sprint.start:", Style.PRIMARY), Button("Sort my apps", "rule.review")),
        ),
    )


def battery(concern: Concern, needed_for: str) -> str:
    device = f"**{words.plain(concern.device)}**" if concern.device else "Your battery"
    left = (
        ""
        if concern.minutes_left is None
        else f", with about {words.duration(concern.minutes_left * MINUTE)} left"
    )
    verdict = (
        "Time to plug in."
        if concern.why is Why.LOW
        else f"That won't cover {needed_for}, so plug in if you can."
    )
    return f"🪫 {device} is at {concern.percent}%{left}. {verdict}"


def silent_source(source: Source, zone: str, now: int) -> Message:
    return Message(
        f"🔌 I haven't heard from **{words.plain(source.name)}** since "
        f"{words.moment(source.heard_at or now, zone, now)}. "
        "If that's on purpose, all is well, and I won't mention it again. If not, `/source list` "
        "shows its last error."
    )
