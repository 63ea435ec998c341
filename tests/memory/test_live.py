"""Memories on the real process."""

from tests.storage.test_live import stored_bytes
from tests.support.cli import beside
from tests.support.live import reply_to


async def test_commands_chat_and_the_api_share_the_same_memories_and_a_kill_loses_none(live):
    await live.join()
    ada, ben = live.ada, live.discord.add_person("Ben", live.server)
    added = await ada.command("memory add", text="dentist 3 to 4 pm tomorrow")
    assert all(part in added.text for part in ("5 March", "15:00", "16:00"))
    await ada.press(added, "Undo")
    assert live.count("memories") == 0

    given = {
        "memories": [{"text": "Le café est fermé", "at": "2026-01-02 09:30"}, {"text": "東京で寿司を食べた"}]
    }
    once = {"json": given, "headers": {"Idempotency-Key": "k"}}
    assert (await live.request("POST", "/v1/memories", **once)).body == {"ids": [2, 3]}
    said = await ben.say("the reading group meets in room 12", live.server.channel)
    assert "Ben: the reading group" in (await ada.use_menu("Remember this", said)).text
    await live.restart()
    assert (await live.request("POST", "/v1/memories", **once)).body == {"ids": [2, 3]}

    for query, first in (("CAFE", 2), ("寿司", 3), ('room" OR * NEAR(', 4)):
        found = (await live.request("GET", "/v1/memories", params={"q": query, "limit": 1})).body
        assert [memory["id"] for memory in found["memories"]] == [first]
    results = await ada.command("memory search", query="cafe")
    opened = await ada.choose(results, "2")
    assert "2 January" in opened.text
    form = await ada.press(opened, "Edit")
    await ada.submit(form, text="Le café est ouvert")
    await ada.command("memory edit", memory="ouvert", quality="positive")
    assert live.rows("SELECT id, text FROM memories WHERE quality = 'positive'") == [
        (2, "Le café est ouvert")
    ]
    assert "ouvert" in (await ada.command("memory list", quality="positive")).text
    assert "#3" in str(await ada.autocomplete("memory forget", "memory", "寿司"))
    await ada.command("memory forget", memory="#3")
    assert live.rows("SELECT id FROM memories ORDER BY id") == [(2,), (4,)]

    public = await reply_to(ada, f"<@{live.discord.bot.id}> remember that I like tea", live.server.channel)
    await ben.press(public, "Undo")
    assert live.count("memories") == 3
    assert "10:20" in (await reply_to(ada, "remind me in 20 min to stretch")).text

    for body, status, cause in (
        ({"memories": [{"text": "fine"}, {"text": " "}]}, 422, "memories[1].text"),
        ({"memories": [{"text": "x" * 4_001}]}, 413, "4,000"),
        ({"memories": [{"text": "x"}] * 1_001}, 413, "1,000"),
        ({"memories": [{"text": "x", "at": "soon"}]}, 422, "memories[0].at"),
    ):
        answer = await live.request("POST", "/v1/memories", json=body)
        assert (answer.status, cause in answer.body["error"]) == (status, True)
    assert (await live.request("GET", "/v1/memories?limit=-1")).status == 422
    assert live.count("memories") == 3


async def test_no_restore_brings_back_what_was_forgotten(live, tmp_path):
    await live.join()
    await reply_to(live.ada, "remember that my Zqxdiary is in the attic")
    assert (await beside(live.bot, "backup", "--to", tmp_path / "old.db")).returncode == 0
    await live.ada.press(await reply_to(live.ada, "forget what I said about my Zqxdiary"), "Forget #1")
    await live.bot.stop()
    assert (await beside(live.bot, "restore", tmp_path / "old.db")).returncode == 0
    await live.bot.start()
    assert live.count("memories") == 0
    await live.bot.stop()
    assert b"zqxdiary" not in stored_bytes(live).lower()
