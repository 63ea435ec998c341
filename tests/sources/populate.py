"""The sample member's note and push, which are marks among their spans."""

from bot.focus import intake
from domain.focus.spans import SpanKind
from domain.sources import note, work_on_github
from domain.time import MINUTE


async def populate(desk):
    await desk.do(intake.save_note, desk.now - 20 * MINUTE, note("Zqxlaptop", "Zqxwasher is done"))
    await desk.do(
        intake.save_note, desk.now - 20 * MINUTE, work_on_github(SpanKind.PUSH, "ada/Zqxrepository")
    )
