"""On the tuning half only: the other is kept for the benchmark."""

from benchmarks import recall as benchmark


async def test_recall_beats_plain_fts5_by_ten_points_with_or_without_speakers_names(app):
    talks = benchmark.read_half("tuning")
    for member_id, variant in enumerate((talks, talks.without_speakers()), 1):
        await benchmark.store(app, member_id, variant)
        assert await benchmark.by_recall(app, member_id, variant) >= benchmark.by_plain_fts5(variant) + 10
