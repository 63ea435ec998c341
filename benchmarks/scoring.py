"""Everyone's quarter hour ends at once, while one more member goes on giving commands."""

import asyncio
import contextlib
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.harness import Rig
from benchmarks.lives import A_MONDAY, HISTORY, Life, copy_members, filling
from benchmarks.table import Row, medians
from bot.discord_io.outbox_worker import SECONDS_APART
from bot.focus import scoring
from bot.focus.scoring import GRACE
from domain.time import DAY, HOUR, MINUTE, QUARTER, SECOND, local
from playground.process import BotProcess
from playground.standin.server import StandIn
from storage import jobs, outbox
from storage.focus import intervals, spans
from storage.folder import DataFolder
from storage.jobs import Job
from storage.session import Session

MANY = int(os.environ.get("MEMBERS", "10000"))
ROUNDS = int(os.environ.get("ROUNDS", "5"))
ORIGINALS = 10
# On a Monday two weeks after they began, with half of the day's work done.
SCORED = A_MONDAY + 14 * DAY + 14 * HOUR + QUARTER
DUE_AT = SCORED + QUARTER + GRACE
MAX_WAIT = 600


class Round(NamedTuple):
    seconds: float
    processor_seconds: float
    slowest_command: float
    waiting: int
    outbox_bytes: int


def prepare(folder: Path, channels: dict[int, int]) -> None:
    """Ten members live through two weeks. The others get copies of that, and spans of their own."""
    member_ids = list(channels)
    with filling(folder) as db:
        lives = []
        for member_id in member_ids[:ORIGINALS]:
            lives.append(life := Life(db, folder, member_id, SCORED - DAY))
            life.bring_history(A_MONDAY)
        for start in range(SCORED - DAY, SCORED, QUARTER):
            for life in lives:
                life.live_until(start + QUARTER, 12)
        lives[0].wait_until(DUE_AT - MINUTE)
        originals = {copy: lives[n % ORIGINALS].id for n, copy in enumerate(member_ids[ORIGINALS:])}
        copy_members(db, originals, *HISTORY)
        db.run("DELETE FROM delivered")
        for n, member_id in enumerate(member_ids):
            spans.replace(db, member_id, [], lives[n % ORIGINALS].spans_of(SCORED))
            _note_card(db, member_id, channels[member_id])
            intervals.mark_stale(db, member_id, [SCORED])
            jobs.schedule(db, Job(scoring.SCORE_RECENT, member_id, DUE_AT))


def _note_card(db: Session, member_id: int, channel_id: int) -> None:
    """The stand-in never saw it. Its answer to an edit, that the card was deleted, takes one request too."""
    slot = f"card:{local(SCORED, 'UTC').date()}"
    card = outbox.OutboxMessage("", member_id, f"{outbox.DM}:{member_id}", "", "", slot, 0, None, 0)
    outbox.note_delivered(db, card, outbox.Delivered(channel_id, 1), SCORED)


def _copy(prepared: Path, folder: Path) -> None:
    shutil.copytree(prepared, folder)
    with DataFolder(folder).database.path.open("r+b") as file:
        os.fsync(file.fileno())


def _is_scoring(db: Session) -> bool:
    return db.value("SELECT 1 FROM stale_quarters LIMIT 1") is not None


async def _until_scored(bot: BotProcess) -> float:
    began = time.perf_counter()
    moving = asyncio.create_task(bot.advance(DUE_AT / SECOND - bot.now().timestamp()))
    try:
        with DataFolder(bot.data_dir).database.opened("read") as connection:
            async with asyncio.timeout(MAX_WAIT):
                while _is_scoring(Session(connection)):  # noqa: ASYNC110
                    await asyncio.sleep(0.02)
        return time.perf_counter() - began
    finally:
        moving.cancel()  # it would wait for the cards too


async def one_round(discord: StandIn, prepared: Path, members: int) -> Round:
    folder = prepared.with_name("running")
    await asyncio.to_thread(_copy, prepared, folder)
    offset = (DUE_AT - 2 * MINUTE) / SECOND - time.time()
    bot = BotProcess(
        discord, folder, {"DAYKEEPER_EMBEDDING_MODEL": "off", "DAYKEEPER_RATE_LIMIT": "0"}, offset
    )
    try:
        await bot.start()
        ours = Rig(discord, bot, folder)
        ada, _ = await ours.member("Ada")
        process = psutil.Process(bot.pid)
        before, scoring = sum(process.cpu_times()[:2]), asyncio.create_task(_until_scored(bot))
        waits, _ = await ours.commands_during(scoring, ada, apart=0.1)
        spent = sum(process.cpu_times()[:2]) - before
        with DataFolder(folder).database.transaction("read") as db:
            if db.value("SELECT COUNT(rules_score) FROM intervals WHERE start_at = ?", SCORED) != members:
                raise RuntimeError("Not everyone was scored.")
            waiting, size = db.rows("SELECT COUNT(*), COALESCE(SUM(LENGTH(body)), 0) FROM outbox")[0]
        return Round(scoring.result(), spent, max(waits, default=0), waiting, size)
    finally:
        await bot.kill()
        with contextlib.suppress(OSError):
            shutil.rmtree(folder)


async def measure(folder: Path) -> list[Row]:
    async with StandIn() as discord:  # with Discord's rate limits
        people = [discord.add_person(f"Member {n}") for n in range(MANY)]
        sizes = {folder / "many": MANY, folder / "few": MANY // 10}
        for prepared, count in sizes.items():
            prepare(prepared, {person.id: person.dm.id for person in people[:count]})
        rounds = [[await one_round(discord, *each) for each in sizes.items()] for _ in range(ROUNDS)]
    long, short, ratio = medians((many.seconds, few.seconds) for many, few in rounds)
    spent, _, _ = medians((many.processor_seconds, few.processor_seconds) for many, few in rounds)
    slowest, last = max(many.slowest_command for many, _ in rounds), rounds[-1][0]
    owed = f"{last.waiting:,} of {last.outbox_bytes / 10**6:.1f} MB in all"
    return [
        Row(
            f"Scoring a quarter hour of {MANY:,} members",
            f"{MANY // 10:,}",
            f"{long:.1f} and {short:.1f} s",
            ratio,
            11,
        ),
        Row("The same, in minutes", "", f"{spent / MANY * 1000:.1f} ms of processor time each", long / 60, 1),
        Row("The slowest command meanwhile, in seconds", "", f"{slowest * 1000:.0f} ms", slowest, 1),
        Row(
            "Cards and nudges still owed then",
            "",
            f"{owed}; {last.waiting * SECONDS_APART / 60:.1f} minutes at the outbox worker's pace",
        ),
    ]


def main() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        return asyncio.run(measure(Path(name)))
