# Rules for Prometheus, which expect the scrape job to be named daykeeper.
groups:
  - name: daykeeper
    rules:
      - alert: DaykeeperDown
        expr: up{job="daykeeper"} == 0
        for: 3m
        annotations:
          summary: The bot does not answer. Read the end of its log.
      - alert: DaykeeperCannotSave
        expr: daykeeper_database_writable == 0 or daykeeper_database_readable == 0
        for: 2m
        annotations:
          summary: The disk is full or the database is away. /readyz names the cause.
      - alert: DaykeeperOffDiscord
        expr: daykeeper_discord_connected == 0
        for: 10m
        annotations:
          summary: Commands are being lost. Run daykeeper doctor.
      - alert: DaykeeperDiskFilling
        expr: daykeeper_disk_free_bytes < 1e9 or predict_linear(daykeeper_disk_free_bytes[1d], 3 * 86400) < 0
        for: 1h
        annotations:
          summary: Under 1 GB is free, or none in three days. /admin usage shows who stores most.
      - alert: DaykeeperBackupOld
        expr: time() - max(daykeeper_last_backup_timestamp_seconds) > 3 * 86400
        for: 3h
        annotations:
          summary: No backup for three days. Unless nobody used the bot, daykeeper backup says why.
      - alert: DaykeeperJobsBehind
        expr: daykeeper_job_lag_seconds > 120
        for: 10m
        annotations:
          summary: Scores and reminders are late. The machine has more work than it can do.
      - alert: DaykeeperCommitsSlow
        expr: histogram_quantile(0.99, rate(daykeeper_commit_seconds_bucket[10m])) > 0.5
        for: 15m
        annotations:
          summary: The disk or the database is slow, and every command waits for it.
      - alert: DaykeeperOutboxLong
        expr: daykeeper_queue_depth{queue="outbox"} > 1000
        for: 30m
        annotations:
          summary: Messages are piling up. The outcomes of deliveries say why.
      - alert: DaykeeperShedding
        expr: rate(daykeeper_shed_total{reason=~"requests|bytes|connections"}[10m]) > 0
        for: 30m
        annotations:
          summary: More is sent than the bot can take, and senders are asked to come back.
      - alert: DaykeeperFailing
        expr: >-
          increase(daykeeper_interactions_total{outcome="failed"}[1h]) > 0
          or increase(daykeeper_jobs_total{outcome="failed"}[1h]) > 0
          or increase(daykeeper_deliveries_total{outcome="refused"}[1h]) > 0
        annotations:
          summary: Probably a bug. The log has its place.
