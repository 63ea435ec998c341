"""What runs on the threads of PostgreSQL's connections.

A unit is a transaction of its own: the server joins their syncs. It runs under its owner's lock, on a
snapshot taken after that lock. Where it meets another owner's change to the same row, it is run again,
and in the end alone: beside a busy row it could otherwise lose every time.
"""

import contextlib
import time
from collections.abc import Callable
from typing import Any, TypeVar

from storage.batch import Batch, Queues, Unit, in_turn
from storage.errors import SaveFailed, SaveUncertain, Unreachable
from storage.peers import Peers
from storage.postgres import driver
from storage.postgres.driver import AWAY, READ_ONLY, Connection, PostgresSession, fault
from storage.postgres.line import Line
from storage.session import Session

T = TypeVar("T")

CHANNEL = "daykeeper"
TRIES_AMONG_OTHERS = 4
MOST_TRIES = 8
# Every unit holds this lock shared, except one that runs alone. No owner is negative.
_ALL_UNITS = -1
# What the other transaction committed explains these: a lost update, a deadlock, a key taken or gone.
_CONFLICTS = {"40001", "40P01", "23505", "23503"}
_UNLOCK = "SELECT pg_advisory_unlock_all()"


def commit_next(line: Line, peers: Peers, queues: Queues) -> Batch:
    batch, began = Batch(), time.monotonic()
    for unit in in_turn(queues):
        batch.units.append(unit)
        try:
            _commit(line, peers, unit, batch)
        except SaveFailed as failure:
            batch.failure = unit.error = failure
            break
    batch.seconds = time.monotonic() - began
    if batch.failure and not line.is_open:  # the others would each wait for the same answer
        for unit in [queue.popleft() for queue in queues for _ in range(len(queue))]:
            unit.error = SaveFailed(str(batch.failure))
            batch.units.append(unit)
    return batch


def read_snapshot(line: Line, process: int, query: Callable[..., T], args: tuple[Any, ...]) -> T:
    while True:
        was_open = line.is_open
        try:
            connection = line.connection()
            connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", prepare=False)
            try:
                return query(PostgresSession(connection, process), *args)
            finally:
                _end(line, "COMMIT")  # at a ROLLBACK the driver discards its prepared statements
        except driver.Error as error:
            if (cause := fault(error)) in (None, READ_ONLY):  # a query that writes is our fault
                raise
            if line.is_open or not was_open:
                raise Unreachable(cause) from error


def _commit(line: Line, peers: Peers, unit: Unit, batch: Batch) -> None:
    owners = {unit.owner} if unit.owner else set()
    for tries in range(MOST_TRIES):
        was_open, session = line.is_open, None
        try:
            session = _begin(line.connection(), owners, peers.me, alone=tries >= TRIES_AMONG_OTHERS)
            unit.result = unit.work(session, *unit.args)
            wrote = session.value("SELECT pg_current_xact_id_if_assigned()") is not None
        except Exception as error:
            _end(line, "ROLLBACK", _UNLOCK)
            dropped = was_open and not line.is_open  # before the commit, so nothing was saved
            if dropped or (getattr(error, "sqlstate", None) in _CONFLICTS and tries < MOST_TRIES - 1):
                owners |= session.owners if session else set()
                time.sleep(tries / 1000)
                continue
            if cause := fault(error):
                if cause == READ_ONLY:  # after a failover, the address may lead to another server
                    line.hang_up()
                raise SaveFailed(cause) from error
            unit.error = error
            return
        if session.owners <= owners:
            batch.signals |= session.signals  # first, because a commit that is in doubt may have worked
            _finish(line, peers, session)
            batch.wrote |= wrote
            return
        owners |= session.owners
        _end(line, "ROLLBACK", _UNLOCK)
    raise SaveFailed(AWAY)


def _begin(connection: Connection, owners: set[int], process: int, *, alone: bool) -> Session:
    """A lock within the transaction would come after its snapshot. In order, so that none can deadlock."""
    locks = [f"pg_advisory_lock({owner:d})" for owner in sorted(owners)]
    locks.append(f"pg_advisory_lock{'' if alone else '_shared'}({_ALL_UNITS:d})")
    steps = f"BEGIN; SELECT {', '.join(locks)}; COMMIT; BEGIN ISOLATION LEVEL REPEATABLE READ"
    connection.execute(steps, prepare=False)
    return PostgresSession(connection, process)


def _finish(line: Line, peers: Peers, session: Session) -> None:
    steps = ["COMMIT", _UNLOCK]
    if session.signals and peers.living != [peers.me]:
        # After the commit: within it, NOTIFY would make all commits wait for each other's sync.
        steps.append(f"NOTIFY {CHANNEL}, '{peers.me} {' '.join(signal.name for signal in session.signals)}'")
    try:
        line.connection().execute("; ".join(steps), prepare=False)
    except driver.Error as error:
        line.hang_up()
        raise SaveUncertain(fault(error) or type(error).__name__) from error


def _end(line: Line, *steps: str) -> None:
    """Hanging up ends a transaction and its locks just as well."""
    with contextlib.suppress(driver.Error):
        if line.is_open:
            line.connection().execute("; ".join(steps), prepare=False)
            return
    line.hang_up()
