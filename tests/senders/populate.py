"""The sample member's note and push, which are marks among their spans."""

from bot.services.focus import intake
from domain.focus.spans import Kind
from domain.senders.notes import note, work_on_github
from domain.time import MINUTE


async def populate(desk):
    await desk.do(intake.take_note, desk.now - 20 * MINUTE, note("Zqxlaptop", "Zqxwasher is done"))
    await desk.do(intake.take_note, desk.now - 20 * MINUTE, work_on_github(Kind.PUSH, "ada/Zqxrepository"))
