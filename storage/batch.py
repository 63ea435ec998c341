"""What runs on the connections' threads."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from storage.errors import SaveFailed, SaveUncertain
from storage.session import Session, Signal
from storage.sqlite import BUSY_MILLISECONDS, DAMAGE, DISK_ERROR, Connection, fault, is_drivers, turns_lenient

T = TypeVar("T")

# A long batch is committed in parts, so that a command never waits for all of it.
BATCH_SECONDS = 0.05
# While others go first, a queue still gets this share of their time, and never less than one unit.
SHARE, LEAST_SECONDS = 0.25, 0.002


@dataclass(slots=True)
class Unit:
    owner: int | None
    work: Callable[..., Any]
    args: tuple[Any, ...]
    waiter: Any
    result: Any = None
    error: BaseException | None = None


@dataclass
class Batch:
    units: list[Unit] = field(default_factory=list)
    signals: set[Signal] = field(default_factory=set)
    failure: SaveFailed | None = None  # of the storage itself; the units that it cost have it as their error
    wrote: bool = False
    seconds: float = 0


Queues = tuple[deque[Unit], ...]


def commit_batch(connection: Connection, queues: Queues) -> Batch:
    """Takes what has queued, in the queues' order, gives each unit a savepoint and commits once."""
    batch = Batch()
    committing, began = False, time.monotonic()
    try:
        connection.execute("BEGIN IMMEDIATE")
        for unit in in_turn(queues):
            batch.units.append(unit)
            _run(connection, unit, batch)
        committing = True
        connection.execute("COMMIT")
    except Exception as error:
        cause = fault(error) or type(error).__name__
        # After a failed sync the commit may be on the disk all the same.
        batch.failure = (SaveUncertain if committing and cause == DISK_ERROR else SaveFailed)(cause)
        if not batch.units:  # the transaction never began, and would not for those who wait either
            batch.units = [queue.popleft() for queue in queues for _ in range(len(queue))]
        for unit in batch.units:
            unit.error = batch.failure
        if connection.in_transaction:
            connection.execute("ROLLBACK")
    batch.seconds = time.monotonic() - began
    return batch


def in_turn(queues: Queues) -> Iterator[Unit]:
    """One batch's worth. Each queue gets a turn, so none starves."""
    began, served = time.monotonic(), False
    for rank, queue in enumerate(queues):
        opened, behind_others = time.monotonic(), served
        share = max(LEAST_SECONDS, SHARE * (opened - began))
        while queue:
            served = True
            yield queue.popleft()
            if time.monotonic() - opened > (share if behind_others or any(queues[:rank]) else BATCH_SECONDS):
                break


def _run(connection: Connection, unit: Unit, batch: Batch) -> None:
    session, changes = Session(connection), connection.total_changes
    connection.execute("SAVEPOINT unit")
    try:
        unit.result = unit.work(session, *unit.args)
        batch.signals |= session.signals
        batch.wrote = batch.wrote or connection.total_changes != changes
    except Exception as error:
        # A full disk can end the whole transaction, and the next unit would then commit alone.
        if not connection.in_transaction or fault(error) not in (None, DAMAGE):
            raise
        connection.execute("ROLLBACK TO unit")
        if turns_lenient(connection, error):
            _run(connection, unit, batch)
        else:
            unit.error = SaveFailed(DAMAGE) if fault(error) else error
    connection.execute("RELEASE unit")


def read_snapshot(connection: Connection, query: Callable[..., T], args: tuple[Any, ...]) -> T:
    connection.execute("BEGIN")
    try:
        return query(Session(connection), *args)
    except Exception as error:
        if not turns_lenient(connection, error):
            raise
        return query(Session(connection), *args)
    finally:
        connection.rollback()


def empty_log(connection: Connection) -> bool:
    """Moves the write-ahead log into the file and truncates it. False while a reader still needs it."""
    connection.execute("PRAGMA busy_timeout = 200")
    try:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    except Exception as error:
        if not is_drivers(error):
            raise
        return False
    finally:
        connection.execute(f"PRAGMA busy_timeout = {BUSY_MILLISECONDS}")
