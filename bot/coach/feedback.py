"""What a member says about nudges (snoozes, buttons, days off), and what is learned from it."""

from dataclasses import replace

from bot.coach import messages
from bot.core.context import Context
from bot.core.messages import Field, Message
from bot.focus import corrections, days
from bot.focus.messages import Voice
from bot.focus.scoring import refold
from bot.habits import preferences
from bot.habits import views as habit_views
from bot.habits.preferences import why
from bot.members import membership
from bot.mood.feelings import Feelings
from domain.coach import DEFAULT_GAP, MAX_GAP, Experience, Nudge, NudgeAnswer, NudgeOutcome, is_ignored
from domain.focus.days import Day
from domain.members import Tone
from domain.refusal import Refusal
from domain.time import DAY, HOUR, MINUTE
from storage import chat, coach

DEFAULT_SNOOZE_MINUTES, MAX_SNOOZE_MINUTES = 60, 7 * 24 * 60


# What they have just set outranks what they usually choose.
SETTING_HOLDS_FOR = 12 * HOUR


# -- Snoozing, and the buttons under a nudge. None of these hurts the bot's feelings.


def snooze(ctx: Context, minutes: int | None) -> Message:
    zone = ctx.member.zone
    if minutes is not None and not 0 < minutes <= MAX_SNOOZE_MINUTES:
        raise Refusal("A snooze lasts a week at most. `/settings messages` turns nudges off for good.")
    length = preferences.length_for(ctx, "snooze_length", minutes, DEFAULT_SNOOZE_MINUTES, MAX_SNOOZE_MINUTES)
    snooze_until(ctx, ctx.now + length.minutes * MINUTE)
    return _with_note(messages.snoozed(length.minutes, zone, ctx.now), length.note)


def wake(ctx: Context) -> Message:
    if coach.snoozed_until(ctx.db, ctx.member.id) <= ctx.now:
        raise Refusal("No snooze is running.")
    snooze_until(ctx, 0)
    return messages.AWAKE


def answer(ctx: Context, at: int, given: NudgeAnswer) -> Message:
    nudge = coach.get_nudge(ctx.db, ctx.member.id, at)
    if nudge is None:
        raise Refusal("That nudge is too old to answer. `/snooze` and `/settings` still work.")
    if given is NudgeAnswer.SNOOZE:
        coach.save_nudge(ctx.db, ctx.user_id, replace(nudge, answer=nudge.answer or given))
        return _snooze_at_least(ctx)
    if given is NudgeAnswer.WAS_WORK:  # a nudge that was mistaken tells nothing about whether nudges help
        coach.save_nudge(
            ctx.db, ctx.user_id, replace(nudge, answer=nudge.answer or given, outcome=NudgeOutcome.UNKNOWN)
        )
        return corrections.call_it_work(ctx, int(nudge.subject or 0))
    if nudge.answer in (given, NudgeAnswer.FEWER):  # one nudge teaches each thing once
        raise Refusal("I have your answer to that one already.")
    coach.save_nudge(ctx.db, ctx.user_id, replace(nudge, answer=given))
    return _fewer(ctx, nudge) if given is NudgeAnswer.FEWER else _not_now(ctx)


def _snooze_at_least(ctx: Context) -> Message:
    """An old button must not cut a longer snooze short."""
    running = coach.snoozed_until(ctx.db, ctx.user_id)
    usual = snooze(ctx, None)
    if running <= coach.snoozed_until(ctx.db, ctx.user_id):
        return usual
    snooze_until(ctx, running)
    return messages.snoozed(round((running - ctx.now) / MINUTE), ctx.member.zone, ctx.now)


def _not_now(ctx: Context) -> Message:
    gap, note = lengthen_gap(ctx)
    until = max(ctx.now + gap, coach.snoozed_until(ctx.db, ctx.user_id))
    snooze_until(ctx, until)
    return _with_note(messages.not_now(until, ctx.member.zone, ctx.now), note)


def _fewer(ctx: Context, nudge: Nudge) -> Message:
    arbiter = coach.get_arbiter(ctx.db, ctx.user_id)
    experience = arbiter.experience.with_fewer(nudge.kind)
    coach.save_arbiter(ctx.db, ctx.user_id, replace(arbiter, experience=experience))
    return messages.fewer(nudge.kind, experience.fewer[nudge.kind])


def snooze_until(ctx: Context, until: int) -> None:
    coach.save_arbiter(
        ctx.db, ctx.user_id, replace(coach.get_arbiter(ctx.db, ctx.user_id), snoozed_until=until)
    )


def _with_note(message: Message, note: str) -> Message:
    return replace(message, text=f"{message.text}\n{note}".strip())


# -- Somebody who is nudged on their day off says so, once or for every week.


def take(ctx: Context, at: int) -> Message:
    day = _set_rest(ctx, at, rest=True)
    return messages.day_off(ctx.member, day, at)


def take_back(ctx: Context, at: int) -> Message:
    return messages.back_on_duty(_set_rest(ctx, at, rest=False))


def take_weekly(ctx: Context, at: int) -> Message:
    on = days.day_at(ctx, at).date
    membership.save_settings(ctx, replace(ctx.member, rest_days=ctx.member.rest_days | {on.weekday()}))
    return messages.off_every_week(on)


def _set_rest(ctx: Context, at: int, *, rest: bool) -> Day:
    day = days.today(ctx)
    if not day.start <= at < day.end:
        raise Refusal("That day is over. `/settings rest_days` names the days that you always have off.")
    report = refold(ctx, replace(day, rest=rest))
    days.update_card(ctx, report)
    return report.day


# -- Learned preferences, applied: the bot offers what a member usually chooses, and says why.


def gap(ctx: Context) -> int:
    known = preferences.learned(ctx, "nudge_gap")
    return round(float(known.value) * MINUTE) if known else DEFAULT_GAP


def lengthen_gap(ctx: Context) -> tuple[int, str]:
    """What "not now" asks for: twice the gap."""
    usual = gap(ctx)
    longer = min(2 * usual, max(usual, MAX_GAP))
    news = preferences.note_choice(ctx, "nudge_gap", usual // MINUTE, longer // MINUTE)
    return longer, messages.will_leave(longer, why(news)) if news else ""


def voice_for_nudges(ctx: Context, feelings: Feelings, seed: str, *, remarks: bool) -> tuple[Voice, str]:
    """With the reason, where its tone is not the one in their settings. Only a remark needs the mood."""
    member, known = ctx.member, preferences.learned(ctx, "tone")
    speaker = feelings.speaker(seed) if remarks else None
    differs = known and str(known.value) in set(Tone) - {member.tone}
    if (
        known
        and differs
        and ctx.now - coach.get_arbiter(ctx.db, member.id).tone_chosen_at > SETTING_HOLDS_FOR
    ):
        speaker = None if known.value == Tone.PLAIN else speaker
        voice = Voice(replace(member, tone=Tone(known.value)), ctx.persona, speaker)
        return voice, f"-# In the {known.value} tone, because {why(known)}."
    return Voice(member, ctx.persona, speaker), ""


def nudge_fields(ctx: Context) -> tuple[Field, ...]:
    recent = coach.nudges_between(ctx.db, ctx.user_id, ctx.now - 30 * DAY, ctx.now + 1)
    ignored = is_ignored(recent[::-1], chat.seen_at(ctx.db, ctx.user_id))
    return messages.learned_fields(recent, coach.get_arbiter(ctx.db, ctx.user_id).experience, ignored=ignored)


def reset_nudges(ctx: Context) -> None:
    coach.forget_outcomes(ctx.db, ctx.member.id)
    coach.save_arbiter(
        ctx.db, ctx.user_id, replace(coach.get_arbiter(ctx.db, ctx.user_id), experience=Experience())
    )


# -- `/habits`, which covers what is learned about hours and choices, and also about nudges.


def show_habits(ctx: Context) -> Message:
    shown = habit_views.show_habits(ctx)
    return replace(shown, fields=(*shown.fields, *nudge_fields(ctx)))


def reset_habits(ctx: Context, typed_control: str | None, typed_device: str | None) -> Message:
    """With neither, everything."""
    if typed_control is not None and typed_device is not None:
        raise Refusal("Give a control or a device, not both.")
    if typed_device is not None:
        return habit_views.forget_device(ctx, typed_device)
    control = None if typed_control is None else habit_views.control_meant(ctx, typed_control)
    if control in (None, "nudge_gap"):
        reset_nudges(ctx)
    return habit_views.reset_control(ctx, control) if control else habit_views.reset_everything(ctx)
