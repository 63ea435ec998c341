"""The sample member's reminders. None falls due while the data tests run."""

from bot.reminders.scheduling import remind


async def populate(desk):
    await desk.save(remind, "in 400 days", "Zqxpassport")
    await desk.save(remind, "every year on 29 February at 9", "Zqxleap")
