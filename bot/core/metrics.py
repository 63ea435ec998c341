"""What `/metrics` shows. No label may identify a member, or take its value from input."""

import math
import re

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]  # each would only repeat the start time

REFUSALS = Counter("daykeeper_refusals", "Commands, buttons and forms that were refused", ["kind"])
INTERACTIONS = Counter("daykeeper_interactions", "Commands, buttons and forms", ["outcome"])
REQUESTS = Counter("daykeeper_requests", "HTTP requests", ["status"])
JOBS = Counter("daykeeper_jobs", "Runs of due work", ["kind", "outcome"])
DELIVERIES = Counter("daykeeper_deliveries", "Attempts to deliver a saved message", ["outcome"])
MODEL_CALLS = Counter("daykeeper_model_tasks", "Replies and scores meant for the model", ["kind", "outcome"])

COMMIT_SECONDS = Histogram(
    "daykeeper_commit_seconds",
    "From a transaction's start until it is durable",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
COMMITTED = Counter("daykeeper_committed_units", "Changes; many can share a commit")

QUEUE_DEPTH = Gauge("daykeeper_queue_depth", "Work that is waiting", ["queue"])
JOB_LAG = Gauge("daykeeper_job_lag_seconds", "How long the job that is furthest behind has been due")
MODEL_CALLS_TODAY = Gauge("daykeeper_model_calls_today", "Calls that count against LLM_DAILY_CALLS")
READABLE = Gauge("daykeeper_database_readable", "1 if the database answered this scrape")
SAVING = Gauge("daykeeper_database_writable", "0 from a failed write until one succeeds")
CONNECTED = Gauge("daykeeper_discord_connected", "1 while every shard of this process is connected")
DISK_FREE = Gauge("daykeeper_disk_free_bytes", "Free space for the data folder")
LAST_BACKUP = Gauge("daykeeper_last_backup_timestamp_seconds", "When the newest backup was taken, or 0")


def record_commit(seconds: float, transactions: int) -> None:
    COMMIT_SECONDS.observe(seconds)
    COMMITTED.inc(transactions)


def record_interaction_error(error: BaseException, *, expected: bool) -> None:
    INTERACTIONS.labels("refused" if expected else "failed").inc()
    if expected:
        REFUSALS.labels(re.sub(r"\B(?=[A-Z])", "_", type(error).__name__).lower()).inc()


def clear_database_gauges() -> None:
    """For when the database cannot be read, so that an old figure does not pass for a present one."""
    READABLE.set(0)
    QUEUE_DEPTH.clear()
    JOB_LAG.set(math.nan)
    MODEL_CALLS_TODAY.set(math.nan)


# A series that first appears at 1 shows no increase, and an alert would miss the first failure.
INTERACTIONS.labels("failed")
DELIVERIES.labels("refused")
DISK_FREE.set(math.nan)
LAST_BACKUP.set(math.nan)
clear_database_gauges()
