"""What is said when a device's clock has moved to another zone."""

from bot.messages import words
from bot.messages.model import Button, Message, Style
from domain.members import Member


def offer(member: Member, device: str, zone: str, now: int) -> Message:
    """Others can read a channel, so it does not say where the member is."""
    shared = member.channel_id is not None
    text = (
        "🧭 One of your devices keeps another time than I do. `/settings timezone` changes mine."
        if shared
        else f"🧭 It is {words.clock_time(now, zone)} on **{words.plain(device)}**, and "
        f"{words.clock_time(now, member.zone)} in {words.city(member.zone)}, where I keep your day. "
        "If you have travelled, your working and quiet hours should come along."
    )
    switch = Button(f"Switch to {words.city(zone)} time", f"source.zone:{member.id}:{zone}", Style.PRIMARY)
    return Message(text, rows=() if shared else ((switch,),))


def switched(zone: str, now: int) -> Message:
    return Message(
        f"🧭 Your day now runs on {words.city(zone)} time, where it is {words.clock_time(now, zone)}. "
        "Quiet hours and reminders follow at once; a day that I have begun to score keeps its hours."
    )
