from tests.support.live import eventually


async def test_the_running_bot_indexes_the_rest_of_a_large_post_and_finds_it_meanwhile(unstarted):
    live = unstarted
    live.bot.env["DAYKEEPER_EMBEDDING_MODEL"] = "off"
    await live.bot.start()
    await live.join()
    posted = [{"text": f"note{number} " + "filler " * 500} for number in range(100)]
    ids = (await live.request("POST", "/v1/memories", json={"memories": posted})).body["ids"]
    assert (await live.request("GET", "/v1/memories?q=note99")).body["memories"][0]["id"] == ids[-1]
    await eventually(lambda: live.rows("SELECT indexed_until FROM search_members") == [(100,)])
