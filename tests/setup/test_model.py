"""The real embedding model in its worker, fetched into an empty cache from a hub on loopback."""

import asyncio
import contextlib
import logging
import os
import signal
from pathlib import Path

import psutil
import pytest

from bot.chat.message import classify
from bot.memory.embedder import Embedder, embedder_of
from bot.text import embedding_model
from bot.text.embedding_model import DEFAULT_MODEL
from tests.support import needs
from tests.support.hub import serving
from tests.support.live import eventually, reply_to

WEIGHTS = "onnx/model_quantized.onnx"


@pytest.fixture
def original():
    return needs.model()


@pytest.fixture
async def hub(original, tmp_path, monkeypatch):
    async with serving(original) as hub:
        hub.env |= {"FASTEMBED_CACHE_PATH": str(tmp_path / "cache"), "HF_HOME": str(tmp_path / "hf")}
        for name, value in hub.env.items():
            monkeypatch.setenv(name, value)
        yield hub


@contextlib.asynccontextmanager
async def started(app):
    embedder = Embedder(app.db, None)
    fetching = asyncio.create_task(embedder.keep_fetching())
    await asyncio.sleep(0.01)
    try:
        yield embedder
    finally:
        assert fetching.cancel()
        await asyncio.wait([fetching])
        embedder.close()


def warnings_in(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """So that a busy machine fails no test."""
    monkeypatch.setattr("bot.memory.embedding_worker.WAIT_SECONDS", 60)


async def test_download_needs_no_settings_and_the_hub_only_once(hub, computer):
    assert "daykeeper download" in (await computer.run("doctor")).out
    hub.refuses = True
    code, out, err = await computer.run("download")
    assert (code, out, "403" in err) == (1, "", True)
    hub.refuses = False
    assert (await computer.run("download")).code == 0
    assert embedding_model.find(DEFAULT_MODEL).is_relative_to(hub.env["FASTEMBED_CACHE_PATH"])
    hub.requests = 0
    assert (await computer.run("download")).code == 0
    assert "ok     Embeddings" in (await computer.run("doctor")).out
    assert hub.requests == 0


async def test_download_fetches_the_operators_model_too_into_the_cache_that_env_names(
    hub, computer, monkeypatch
):
    monkeypatch.delenv("FASTEMBED_CACHE_PATH")
    Path(".env").write_text("DAYKEEPER_EMBEDDING_MODEL=someone/other\nFASTEMBED_CACHE_PATH=here\n")
    assert (await computer.run("download")).code == 0
    assert len(list(Path("here").glob(f"*/snapshots/*/{WEIGHTS}"))) == 2


async def test_a_folder_without_a_model_fails_doctor(hub, computer):
    Path(".env").write_text("DAYKEEPER_EMBEDDING_MODEL=./nothing\n")
    assert "FAILED Embeddings" in (await computer.run("doctor")).out
    assert hub.requests == 0


async def test_a_message_waits_for_the_first_download(hub, app, caplog):
    async with started(app) as embedder:
        assert len((await classify(embedder, ["hello"]))[0].vector) == 384
    assert warnings_in(caplog) == []


async def test_a_damaged_model_is_told_once_and_download_mends_it_for_the_running_bot(
    hub, app, computer, caplog
):
    assert (await computer.run("download")).code == 0
    os.truncate(embedding_model.find(DEFAULT_MODEL) / WEIGHTS, 100_000)
    async with started(app) as embedder:
        assert [await classify(embedder, ["hello"]) for _ in range(2)] == [None, None]
        assert ["daykeeper download" in warning for warning in warnings_in(caplog)] == [True]
        assert (await computer.run("download")).code == 0
        assert await classify(embedder, ["hello"])


async def test_a_failing_hub_is_told_once_and_tried_again(hub, app, monkeypatch, caplog):
    monkeypatch.setattr("bot.memory.embedding_worker.RETRY_SECONDS", 0.01)
    hub.refuses = True
    async with started(app) as embedder:
        assert await classify(embedder, ["hello"]) is None
        await eventually(lambda: hub.requests >= 2)
        hub.refuses = False
        await eventually(lambda: embedding_model.find(DEFAULT_MODEL))
        assert await classify(embedder, ["hello"])
    assert len(warnings_in(caplog)) == 1


async def test_a_stalled_download_holds_up_only_the_first_message(hub, app, monkeypatch):
    hub.flowing.clear()
    async with started(app) as embedder:
        await hub.stalled.wait()
        with monkeypatch.context() as patch:
            patch.setattr("bot.memory.embedding_worker.WAIT_SECONDS", 0.01)
            assert await classify(embedder, ["hello"]) is None
        assert await asyncio.wait_for(classify(embedder, ["hello"]), 30) is None


@pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
async def test_a_killed_worker_costs_no_answer_and_a_hung_one_only_one(original, app, monkeypatch):
    embedder = embedder_of(app)
    worker = embedder.models[0].worker
    assert (first := await classify(embedder, ["hello"]))
    os.kill(worker.pid, signal.SIGKILL)
    monkeypatch.setattr("bot.memory.embedding_worker.ANSWER_SECONDS", 60)
    assert await classify(embedder, ["hello"]) == first
    os.kill(hung := worker.pid, signal.SIGSTOP)
    monkeypatch.setattr("bot.memory.embedding_worker.ANSWER_SECONDS", 0.1)
    assert await asyncio.gather(classify(embedder, ["hello"]), classify(embedder, ["hello"])) == [None, first]
    await eventually(lambda: not psutil.pid_exists(hung))


async def test_a_first_start_serves_while_it_fetches_and_keeps_the_libraries_out_of_the_bot(hub, unstarted):
    live = unstarted
    live.bot.env |= hub.env
    hub.flowing.clear()
    await live.bot.start()
    await hub.stalled.wait()
    await live.join()
    for text in ("I have a root canal on Friday", "The rent went up again", "We painted the fence"):
        await live.ada.command("memory add", text=text)
    hub.flowing.set()
    await eventually(lambda: "is ready" in live.bot.log and live.count("search_vectors") == 3)
    assert "root canal" in (await live.ada.command("memory search", query="dentist")).text
    assert await reply_to(live.ada, "when do I see the dentist?")
    if psutil.LINUX:
        libraries = " ".join(each.path for each in psutil.Process(live.bot.pid).memory_maps())
        assert "numpy" not in libraries
        assert "onnxruntime" not in libraries


async def test_a_start_with_no_way_to_the_hub_says_so_and_answers(hub, unstarted):
    live = unstarted
    live.bot.env |= hub.env | {"HF_HUB_OFFLINE": "1"}
    await live.bot.start()
    await live.join()
    await live.ada.command("memory add", text="The rent went up again")
    assert await reply_to(live.ada, "hello")
    assert "rent went up" in (await live.ada.command("memory search", query="rent")).text
    await eventually(lambda: "daykeeper download" in live.bot.log)
    assert (live.bot.log.count("WARNING"), hub.requests) == (1, 0)
