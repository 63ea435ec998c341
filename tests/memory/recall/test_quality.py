"""On the tuning half only: the other is kept for the benchmark."""

from benchmarks import recall as benchmark


async def test_recall_beats_plain_fts5_by_ten_points(app):
    whole = benchmark.read_half("tuning")
    talks = benchmark.Talks(whole.turns, whole.questions[::3])
    await benchmark.store(app, 1, talks)
    assert await benchmark.by_recall(app, 1, talks) >= benchmark.by_plain_fts5(talks) + 10
