"""Sprints, tasks and nudges on the real process."""

from tests.support.spans import PLAY


async def test_a_sprint_for_a_task_survives_a_kill_and_a_nudge_is_answered(live):
    await live.join()
    ada, ben = live.ada, live.discord.add_person("Ben", live.server)
    for text in ("Essay", "Laundry", "Typo"):
        await ada.command("task add", text=text)
    await ada.command("task remove", task="typo")
    assert "✅ Laundry" in (await ada.press(await ada.command("task list"), "✓ 2")).text

    started = await ada.command("focus sprint", length="20", task="Essay", **{"break": "none"})
    assert "30 min" in (await ada.press(started, "Extend by 10 min")).text
    await live.restart()
    await live.bot.advance(31 * 60)
    result = await ada.dm.wait_for(lambda message: "sprint.rate" in repr(message.components))
    assert "30 min" in (await ada.press(result, "😄 Focused")).text
    await ada.command("task done", task="1")
    assert "Essay · 30 min focused" in (await ada.command("focus today")).text

    await live.spend(PLAY, PLAY, PLAY)
    nudge = await ada.dm.wait_for(lambda message: "was_work" in repr(message.components))
    snoozed = await ada.press(nudge, "Snooze")
    assert "2 h" in (await ada.press(snoozed, "2 h")).text
    await ada.command("snooze", length="off")
    assert live.rows("SELECT snoozed_until FROM arbiters") == [(0,)]

    here = live.server.channel
    assert (await ben.command("focus sprint", shared=True, where=here)).ephemeral
    invitation = await ada.command("focus sprint", goal="Revision", shared=True, where=here)
    assert not invitation.ephemeral
    await live.join(ben)
    await ben.press(invitation, "Join")
    assert f"<@{ada.id}> <@{ben.id}>" in invitation.text
    await ben.press(await ben.press(invitation, "My sprint"), "Drop")
    assert live.rows("SELECT state FROM sprints WHERE member_id = ?", ben.id) == [("dropped",)]
