"""The embedder's loops, with a made-up model in place of the worker. One test uses the real one."""

import asyncio
import contextlib
import importlib.util
import os
import sys
from dataclasses import replace

import pytest

from bot import embedding_model
from bot.embedding import Embedder
from bot.services.memory import recall
from domain.recall.vectors import packed
from storage.memory import embeddings, memories
from tests.recall.conftest import forget, found, keep
from tests.support.live import eventually
from tests.support.needs import require

MEANINGS = (("boat", "kayak"), ("tooth", "dentist"), ("rent",))


def meaning(text):
    return [float(any(word in text for word in words)) for words in MEANINGS] + [0.1]


class MadeUpWorker:
    def __init__(self):
        self.loaded, self.embedded = [], []
        self.meanwhile = None

    async def run(self, function, model, given=None):
        if model == "absent":
            raise embedding_model.NoModel("no such model")
        if function is embedding_model.load:
            return self.loaded.append(model)
        if function is embedding_model.embed_query:
            return meaning(given)
        meanwhile, self.meanwhile = self.meanwhile, None
        if meanwhile:
            await meanwhile()
        self.embedded += given
        return [packed(meaning(text)) for text in given]

    def stop(self):
        pass


def embedder_of(desk, model=None):
    embedder = Embedder(desk.app.db, model)
    embedder.worker = MadeUpWorker()
    return embedder


@contextlib.asynccontextmanager
async def running(embedder):
    loops = [asyncio.create_task(loop()) for loop in (embedder.keep_indexing, embedder.keep_embedding)]
    await asyncio.sleep(0.05)
    yield embedder
    assert all(loop.cancel() for loop in loops)


async def test_the_model_is_loaded_with_the_first_memory_and_finds_it_by_meaning(desk):
    require(importlib.util.find_spec("fastembed"), "the `semantic` extra")
    async with running(embedder_of(desk)) as embedder:
        assert (await embedder.vector_of("boat"), embedder.worker.loaded) == (None, [])
        await keep(desk, "my kayak", "the dentist", "pay rent")
        await eventually(lambda: embedder.worker.embedded)
        vector = await embedder.vector_of("boat")
    assert await found(desk, "boat") == []
    assert await found(desk, "boat", vector) == ["my kayak"]
    assert [m.text for m in await desk.ask(recall.clearly_about, "boat", 5, vector)] == ["my kayak"]


async def test_while_a_memory_lacks_its_vector_the_results_are_those_of_words_alone(desk):
    await keep(desk, "my kayak", "the dentist")
    await embedder_of(desk).catch_up()
    await keep(desk, "a boat")
    assert await found(desk, "boat", meaning("boat")) == await found(desk, "boat") == ["a boat"]


async def test_a_restart_embeds_only_what_is_new_and_another_model_everything(desk):
    await keep(desk, "one", "two")
    await embedder_of(desk).catch_up()
    await keep(desk, "three")
    for model, expected in ((None, ["three"]), ("other", ["one", "two", "three"])):
        await (embedder := embedder_of(desk, model)).catch_up()
        assert embedder.worker.embedded == expected


async def test_a_last_memory_that_is_forgotten_before_its_turn_leaves_nothing_owed(desk):
    await keep(desk, "one", "two")
    await desk.save(forget, 2)
    await asyncio.wait_for((embedder := embedder_of(desk)).catch_up(), 30)
    assert (embedder.worker.embedded, await desk.app.db.read(embeddings.behind)) == (["one"], [])


async def test_a_vector_made_while_its_memory_was_forgotten_or_reworded_is_not_kept(desk):
    _, old, _ = await keep(desk, "kayak", "dentist", "other")

    async def change():
        await desk.save(forget, 1)
        await desk.save(lambda call: memories.change(call.db, call.user_id, old, replace(old, text="rent")))

    embedder = embedder_of(desk)
    embedder.worker.meanwhile = change
    await embedder.catch_up()
    rows = await desk.rows("SELECT memory_id, vector FROM search_vectors ORDER BY 1")
    assert rows == [(2, packed(meaning("rent"))), (3, packed(meaning("other")))]


@pytest.mark.parametrize(
    ("model", "installed", "warnings"),
    [("off", True, 0), (None, False, 0), ("named", False, 1), ("absent", True, 1)],
)
async def test_without_a_model_only_one_that_was_expected_is_missed_aloud(
    desk, monkeypatch, caplog, model, installed, warnings
):
    if model == "absent":
        require(importlib.util.find_spec("fastembed"), "the `semantic` extra")
    if not installed:
        monkeypatch.setitem(sys.modules, "fastembed", None)
    await keep(desk, "my kayak")
    async with running(embedder_of(desk, model)) as embedder:
        await keep(desk, "another")
        await eventually(lambda: len(caplog.records) >= warnings)
        assert await embedder.vector_of("boat") is None
    assert (len(caplog.records), embedder.worker.embedded) == (warnings, [])


async def test_a_query_does_not_wait_for_a_stuck_worker(desk, monkeypatch):
    await (embedder := embedder_of(desk)).catch_up()
    monkeypatch.setattr("bot.embedding.QUERY_SECONDS", 0.01)
    embedder.worker.run = lambda *_: asyncio.Event().wait()
    assert await embedder.vector_of("boat") is None


@pytest.mark.skipif(not os.environ.get("TEST_WITH_MODEL"), reason="downloads a model; set TEST_WITH_MODEL=1")
async def test_the_default_model_finds_a_memory_that_shares_no_word_and_stays_out_of_this_process(desk):
    await keep(desk, "I have a root canal on Friday", "The rent went up again", "We painted the fence")
    await desk.app.embedder.catch_up()
    assert (await found(desk, "dentist", await desk.app.embedder.vector_of("dentist")))[0].endswith("Friday")
    assert "onnxruntime" not in sys.modules
