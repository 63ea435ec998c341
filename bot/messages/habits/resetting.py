"""`/habits reset`."""

from bot.messages import words
from bot.messages.habits.preferences import control_name
from bot.messages.model import Button, Message, Style


def confirm_reset(owner_id: int, points: int, learned: int) -> Message:
    return Message(
        f"This forgets {words.counted(points, 'behaviour point')}, "
        f"{words.counted(learned, 'learned preference')} "
        "and how you take my nudges. I can learn your hours again from your scores, but not the rest.",
        rows=((Button("Forget it all", f"habits.forget:{owner_id}", Style.DANGER),),),
    )


def was_reset(owner_id: int, points: int, learned: int, choices: int) -> Message:
    return Message(
        f"Forgotten: {words.counted(points, 'behaviour point')}, "
        f"{words.counted(learned, 'learned preference')}, "
        f"{words.counted(choices, 'choice')}, and how you take my nudges. Your scores and totals stay.",
        rows=((Button("Learn my hours again from my scores", f"habits.relearn:{owner_id}"),),)
        if points
        else (),
    )


def control_was_reset(control: str, learned: int, choices: int) -> Message:
    return Message(
        f"{control_name(control)} starts afresh: I forgot {words.counted(learned, 'learned preference')} "
        f"and {words.counted(choices, 'choice')}."
    )


RELEARNING = Message("I'm going through your past scores again. `/habits show` has the result in a moment.")
