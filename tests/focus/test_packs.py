import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.focus import rules
from domain.focus.categories import Category
from domain.focus.spans import Span, SpanKind, join
from domain.time import DAY, HOUR, MINUTE
from storage import tables
from storage.focus import spans
from tests.support.spans import PLAY, WORK, at, span, tab

BEGIN = at("09:00")
MORNING = [span(BEGIN + n * MINUTE, 60, WORK, title=f"Zqx{n % 3} “é”") for n in range(30)]


async def stored(desk):
    return await desk.ask(lambda ctx: sorted(spans.starting_between(ctx.db, ctx.user_id, 0, 2**62)))


@pytest.fixture
async def packed(desk):
    await desk.post(*MORNING)
    await desk.wait(2 * DAY)
    assert await desk.rows("SELECT 1 FROM spans") == []
    return desk


async def test_old_spans_are_packed_with_each_title_once_and_then_cost_no_more_work(packed):
    ((text,),) = await packed.rows("SELECT spans FROM span_packs")
    assert (text.count("Zqx"), await stored(packed)) == (3, MORNING)
    assert await packed.rows("SELECT 1 FROM jobs WHERE kind = 'pack_spans'") == []


async def test_a_member_is_told_of_packed_spans_one_by_one(packed):
    await packed.post(span(packed.now, 60))
    assert (await packed.app.db.read(tables.sizes, packed.user_id))["spans"][0] == len(MORNING) + 1


async def test_a_packed_span_can_be_sent_again_or_longer(packed):
    used = await packed.rows("SELECT used FROM allowances")
    longer = MORNING[-1]._replace(end=BEGIN + HOUR)
    await packed.post(*MORNING, longer)
    assert await stored(packed) == [*MORNING[:-1], longer]
    assert await packed.rows("SELECT used FROM allowances") == used


async def test_a_private_rule_reaches_packed_titles(packed):
    await packed.do(rules.add_rule, "Zqx1", Category.PRIVATE)
    assert {each.content.title[:4] for each in await stored(packed)} == {"Zqx0", "", "Zqx2"}
    assert "Zqx1" not in str(await packed.rows("SELECT spans FROM span_packs"))


@pytest.mark.parametrize("garbled", [None, "[[", '[[["window"]],[0,1,7]]', '[[["window"]],[0,"x",0]]'])
async def test_a_pack_expires_with_its_titles_also_where_it_cannot_be_read(packed, garbled):
    if garbled:
        await packed.save(lambda ctx: ctx.db.run("UPDATE span_packs SET spans = ?", garbled))
        assert await stored(packed) == []
    await packed.change(title_days=1)
    await packed.come_back_at("2026-04-10T10:00")
    assert await packed.rows("SELECT 1 FROM span_packs") == []


_TIMES = st.integers(0, 100).map(lambda n: BEGIN + n * 40 * MINUTE)
_CONTENTS = [span(0, 0, PLAY), span(0, 0, kind=SpanKind.NOTE, title="n"), tab(0, 0, "a.org", audible=True)]
_SPANS = st.builds(
    lambda start, length, like: Span(start, start + length, like.content),
    _TIMES,
    st.sampled_from([0, MINUTE, 40 * MINUTE, HOUR, 2 * DAY]),
    st.sampled_from(_CONTENTS),
)


async def test_every_query_gives_the_same_with_and_without_packs(desk, monkeypatch):
    monkeypatch.setattr(spans, "PACK_SIZE", 3)

    def answers(db, member, start, end):
        streamed = list(spans.starting_between(db, member, start, end))
        return (
            [sorted(spans.touching(db, member, start, end, *kinds)) for kinds in ((), (SpanKind.TAB,))],
            ([each.start for each in streamed], sorted(streamed)),
            spans.last_start_before(db, member, end),
        )

    @settings(max_examples=25)
    @given(st.lists(_SPANS, min_size=6, max_size=30).map(join), _TIMES, _TIMES)
    def check(db, member, made, one, other):
        results = []
        for packing in (False, True):
            spans.remove_starting_between(db, member, 0, 2**62)
            for part in (made[::2], made[1::2]):  # the second comes late
                spans.replace(db, member, [], part)
                while packing and (first := spans.first_unpacked_start(db, member)):
                    spans.pack(db, member, first, 2**62)
            spans.replace(db, member, made[::3], [])
            results.append(answers(db, member, *sorted((one, other))))
        assert results[0] == results[1]

    await desk.save(lambda ctx: check(ctx.db, ctx.user_id))
