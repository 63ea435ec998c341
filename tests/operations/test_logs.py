import asyncio
import json
import logging
import subprocess
import sys

import pytest

from bot.core.logs import start_logging
from tests.support.cli import beside
from tests.support.stacks import has_a_stack

SECRET = "zqx diary"


@pytest.fixture
def logged(capsys, monkeypatch):
    """Runs some work, and returns the records that it left."""

    def records_of(work):
        with monkeypatch.context() as meanwhile:
            meanwhile.setattr(logging.getLogger(), "handlers", [])
            start_logging("INFO", "json")
            work()
        written = capsys.readouterr().err
        assert "zqx" not in written
        return [json.loads(line) for line in written.splitlines()]

    return records_of


def test_the_check_of_every_live_tests_log_sees_an_error_but_not_a_warning(capsys, monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    start_logging("INFO")
    logging.getLogger("bot.core.jobs").warning("A job waits")
    assert not has_a_stack(capsys.readouterr().err)
    try:
        int(SECRET)
    except ValueError:
        logging.getLogger("bot.core.jobs").exception("A job failed")
    assert has_a_stack(capsys.readouterr().err)


def test_an_error_is_one_line_with_fields_to_filter_on(logged):
    def fail():
        try:
            int(SECRET)
        except ValueError as error:
            group = ExceptionGroup(SECRET, [error])
            logging.getLogger("bot.core.jobs").error("A %s job failed", "score", exc_info=error)
            logging.getLogger("bot.core.jobs").error("Several failed", exc_info=group)

    record, of_a_group = logged(fail)
    expected = {"level": "error", "logger": "bot.core.jobs", "function": "fail", "error": "ValueError"}
    assert record.items() >= (expected | {"message": "A score job failed"}).items()
    assert record["raised_at"].startswith("operations/test_logs.py:")
    assert ("int(SECRET)" in of_a_group["stack"], record["time"].endswith("+00:00")) == (True, True)


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (
            ("%s got 429. Retrying in %.2f seconds.", "/webhooks/1/zqx", 1.5),
            "… got 429. Retrying in 1.50 seconds.",
        ),
        (("Shard %s timed out for guild %s.", 0, 10**18), "Shard 0 timed out for guild …."),
        (("Timed out with query %r for guild %d", SECRET, 10**18), "Timed out with query … for guild …"),
        ((f"Exception in callback save('{SECRET}')",), "Exception in callback save…"),
        ((f"Can't read '{SECRET}'",), "Can't read …"),
        (("Cannot fetch https://example.org/zqx now",), "Cannot fetch …"),
        ((ValueError(SECRET),), "ValueError"),
    ],
)
def test_a_librarys_record_keeps_its_wording_and_small_numbers_only(logged, said, shown):
    (record,) = logged(lambda: logging.getLogger("discord.http").warning(*said))
    assert record["message"] == shown


def test_a_task_that_nobody_awaited_is_logged_without_what_it_quoted(logged):
    async def fail():
        int(SECRET)

    async def forget():
        await asyncio.wait([asyncio.create_task(fail())])

    (record,) = logged(lambda: asyncio.run(forget()))
    assert (record["logger"], record["error"]) == ("asyncio", "ValueError")


UNCAUGHT = """
import sys, threading, warnings
from bot.core import logs
logs.start_logging("INFO", "json")
logs.log_uncaught_errors()
class Leaky:
    def __del__(self): int(sys.argv[1])
Leaky()
warnings.warn(sys.argv[1])
(thread := threading.Thread(target=int, args=sys.argv[1:])).start()
thread.join()
int(sys.argv[1])
"""


def test_uncaught_errors_and_warnings_go_through_the_log():
    done = subprocess.run([sys.executable, "-c", UNCAUGHT, SECRET], capture_output=True, text=True)
    levels = [json.loads(line)["level"] for line in done.stderr.splitlines()]
    assert (done.returncode, levels) == (1, ["error", "warning", "error", "critical"])
    assert "zqx" not in done.stderr


async def test_the_reason_for_not_starting_is_json_too_and_keeps_its_exit_code(unstarted):
    unstarted.bot.data_dir.mkdir()
    (unstarted.bot.data_dir / "personas.yaml").write_text("[")
    done = await beside(unstarted.bot, "run", DAYKEEPER_LOG_FORMAT="JSON")
    record = json.loads(done.stderr)
    assert (done.returncode, record["level"], "personas.yaml" in record["message"]) == (2, "critical", True)
