"""The sample member has agreed a deal, as its creator."""

from tests.deals.office import Office


async def populate(desk):
    office = await Office(desk.app, server_id=desk.user_id * 1_000).set_up()
    talk = await office.open(desk.user_id, name="Zqxcreator")
    await talk.say("Zqx: I want to talk to a person")
    await talk.accept()
