from tests.support.spans import ZONE


async def test_reminders_are_set_ring_once_across_kills_and_are_found_when_dms_are_closed(live):
    ada, bob = live.ada, live.discord.add_person("Bob", live.server)

    def rung():
        return [message for message in ada.dm.log.values() if "⏰" in message.text]

    assert await ada.autocomplete("remind", "when", "3pm") == []
    assert "/start" in (await ada.command("remind", when="3pm", text="early")).text
    await ada.command("start", timezone=ZONE)
    assert await ada.autocomplete("remind", "when", "5/6") == ["5 June", "6 May"]
    assert await ada.autocomplete("remind", "repeat", "other", when="fri 9") == ["every other week"]
    assert "pay rent" in (await ada.command("remind", when="5/6", text="pay rent")).text
    mistake = await ada.command("remind", when="in 5 min", text="mistake")
    assert "mistake" in (await ada.press(mistake, "Cancel")).text
    assert live.count("reminders") == 0

    await ada.command("remind", when="in 20m", text="the oven @everyone")
    await live.bot.advance(30 * 60)
    await live.restart()
    await live.bot.advance(0)
    await live.until_delivered()
    (ring,) = rung()
    await ada.press(ring, "Snooze 10 min")
    assert rung() == []
    await live.bot.advance(11 * 60)
    await live.until_delivered()
    assert "the oven" in (await ada.press(rung()[-1], "Done")).text
    assert live.count("reminders") == 0

    ada.dms_open = False
    channel = live.server.channels[0]
    await ada.command("remind", where=channel, when="in 1 min", text="undelivered")
    for hour in range(1, 6):
        await ada.command("remind", where=channel, when=f"{hour}pm", text="later", repeat="daily")
    await live.bot.advance(120)
    await live.until_delivered()
    assert rung() == []
    page = await ada.press(await ada.command("reminders", where=channel), "▶")
    assert "undelivered" in page.text
    page.flags = 0  # public, as the reply to a chat message would be
    assert "somebody else" in (await bob.press(page, "Clear 6")).text
    assert live.count("reminders") == 6
    assert "undelivered" in (await ada.press(page, "Clear 6")).text
    assert live.count("reminders") == 5
