# TRANSITION: goes once its last importer has moved.
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager

from storage.database import Database
from storage.postgres import transactions


def present(
    db: Database, url: str, shard_count: int | None, shard_ids: Sequence[int] | None
) -> AbstractAsyncContextManager[transactions.Presence]:
    return transactions.present(db.peers, db.signals, url, shard_count, shard_ids)
