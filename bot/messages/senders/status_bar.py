from bot.messages import words
from bot.messages.focus.days import headline
from domain.focus.days import Day


def status(day: Day, *, with_meter: bool) -> str:
    """An editor shows it as it is, without markup."""
    focused = f"{words.duration(day.focused)} focused"
    return f"{focused} · {headline(day)}" if with_meter else focused
