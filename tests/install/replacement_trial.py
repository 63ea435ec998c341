import shutil

from tests.deals.stage import Stage, saying
from tests.install.installing import Installation
from tests.support.live import reply_to


async def test_a_deal_goes_on_to_agreement_after_all_but_the_data_folder_was_replaced(
    unstarted, wheel, git_url, tmp_path
):
    live, old = unstarted, Installation(tmp_path / "old", wheel)
    old.take_over(live)
    await live.bot.start()
    stage = await Stage(live).set_up()
    cleo, dev, noor = map(stage.creator, ("Cleo", "Dev", "Noor"))
    cleos, devs, noors = [await stage.open(creator) for creator in (cleo, dev, noor)]
    mention = live.discord.bot.mention
    await reply_to(cleo, f"{mention} I'd want $1,800", cleos)
    await noor.press(noors.messages[0], "Talk to a person")
    card = await stage.card("asked for a person")
    await live.until_delivered()
    before = await stage.deals()

    await live.bot.kill()
    shutil.rmtree(old.root)
    meanwhile = await cleo.say(f"{mention} I could do $1,450", cleos)
    Installation(tmp_path / "new", git_url).take_over(live)
    await live.bot.start()

    await cleos.wait_for(lambda message: message.author.bot and message.id > meanwhile.id)
    after = await stage.deals()
    assert (after[0]["their_ask"], after[0]["round"], after[1:]) == (
        "1450.00",
        before[0]["round"] + 1,
        before[1:],
    )
    await cleo.press(cleos.messages[-1], "Accept")
    await dev.press(devs.messages[0], "Accept")  # this button and the next were made by the old installation
    await stage.mia.submit(await stage.mia.press(card, "Counter at a price"), amount="1,200")
    await noor.press(await saying(noors, "$1,200"), "Accept")
    await live.until_delivered()
    prices = [deal["agreed_price"] for deal in await stage.deals()]
    assert prices == [after[0]["our_offer"], before[1]["our_offer"], "1200.00"]
    assert sum("Agreed" in message.text for message in stage.escalations.messages) == 3
