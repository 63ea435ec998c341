import pytest

from bot.world import exploring, growth
from bot.world.growth import built_in_atlas, built_in_lore
from domain.mood import Emotion
from domain.refusal import Refusal
from domain.time import HOUR
from domain.world.model import Earnings, LastEmotion
from storage import world
from tests.support.spans import span
from tests.world.conftest import chat_feeling, figures, found, rows_written, standing


def test_every_emotion_has_a_zone_and_every_zone_its_own_lore_ending_in_a_secret():
    atlas, lore = built_in_atlas(), built_in_lore()
    assert {zone.emotion for zone in atlas.zones} == set(atlas.weather) == set(Emotion)
    assert sorted(atlas.zones, key=lambda zone: zone.complexity) == list(atlas.zones)
    last = {piece.zone: piece.category for piece in lore}
    assert last == dict.fromkeys([*(zone.name for zone in atlas.zones), ""], "secret")
    assert len({piece.name for piece in lore}) == len(lore)
    assert all(isinstance(piece.text, str) and len(piece.text) <= 320 for piece in lore)


async def test_exploring_spends_one_finds_lore_and_moves_the_mood(desk):
    message = await desk.do(exploring.explore, "landing")
    assert "1752" in message.fields[0].value
    assert await standing(desk) == (100, 100, 2)
    assert (await desk.mood())["curiosity"] == pytest.approx(0.65)
    assert (await desk.ask(exploring.show_world)).fields[0].value == "Thursday Landing"


@pytest.mark.parametrize(("zone", "cause"), [("marsh", "110"), ("Atlantis", "Atlantis"), ("e", "Several")])
async def test_a_zone_that_cannot_be_explored_costs_nothing(desk, zone, cause):
    with pytest.raises(Refusal, match=cause):
        await desk.do(exploring.explore, zone)
    assert await standing(desk) == (100, 100, 3)


async def test_explorations_run_out_and_a_button_works_once(desk):
    await desk.do(exploring.explore_by_button, 0, "sands")
    with pytest.raises(Refusal):
        await desk.do(exploring.explore_by_button, 0, "sands")
    assert await standing(desk) == (100, 100, 2)
    await desk.do(exploring.explore, "")
    await desk.do(exploring.explore, "")
    with pytest.raises(Refusal, match="1 h"):
        await desk.do(exploring.explore, "")


@pytest.mark.parametrize(
    ("emotion", "zone", "count", "last"),
    [
        ("affection", "landing", 2, "Obed Marl, ferryman"),
        ("curiosity", "landing", 3, "A bootprint in the tar"),
        ("excitement", "sands", 4, "Tuesday's sieve"),
        ("defensiveness", "counting", 3, "The eleventh column"),
        ("frustration", "marsh", 3, "Mr Crake, Auditor"),
    ],
)
async def test_senses_and_a_modifier_on_the_zone_change_the_yield(desk, emotion, zone, count, last):
    await desk.do(growth.raise_earnings, Earnings(hours=29, rests=10))
    await chat_feeling(desk, **{emotion: 0.7})
    await chat_feeling(desk)
    await desk.do(exploring.explore, zone)
    assert (len(await found(desk)), (await found(desk))[-1]) == (count, last)


async def test_a_modifier_expires_and_the_last_emotion_stays(desk):
    await chat_feeling(desk, curiosity=0.8, affection=0.6)
    await desk.wait(6 * HOUR)
    assert (await desk.ask(exploring.survey_world)).world.last_emotion == LastEmotion("curiosity", 8, 0.2)
    assert "Curiosity" in (await desk.ask(exploring.show_world)).fields[0].value
    assert len((await desk.do(exploring.explore, "landing")).fields) == 1


async def test_each_full_collection_says_so_and_nothing_is_spent(desk, capped):
    capped(discoveries=3, explored_zones=1, modifiers=1)
    await chat_feeling(desk, curiosity=0.9, excitement=0.8)
    assert await desk.rows("SELECT zone FROM zone_modifiers") == [("Thursday Landing",)]
    assert "MAX_MODIFIERS" in (await desk.ask(exploring.show_world)).fields[-1].value
    await desk.do(exploring.explore, "landing")
    with pytest.raises(Refusal, match="DAYKEEPER_MAX_EXPLORED_ZONES"):
        await desk.do(exploring.explore, "sands")
    assert "DAYKEEPER_MAX_DISCOVERIES" in (await desk.do(exploring.explore, "landing")).body
    with pytest.raises(Refusal, match="DAYKEEPER_MAX_DISCOVERIES"):
        await desk.do(exploring.explore, "landing")
    assert (len(await found(desk)), (await standing(desk))[2]) == (3, 2)


async def test_the_whole_island_can_be_found_and_is_listed_in_pages(desk):
    await desk.do(growth.raise_earnings, Earnings(hours=485, rests=60))
    for zone in built_in_atlas().zones:
        await desk.do(exploring.explore, zone.name)
    with pytest.raises(Refusal, match="found all"):
        await desk.do(exploring.explore, "")
    pages = [await desk.ask(exploring.show_discoveries, "Secrets", page) for page in (0, 1, 99)]
    assert len({field.name for page in pages for field in page.fields}) == 12
    assert figures(pages[-1].footer) == [12, 3, 3]
    await desk.do(exploring.save_checkpoint, "")
    ((at,),) = await desk.rows("SELECT at FROM checkpoints")
    assert await rows_written(desk, lambda ctx: world.copy_world(ctx.db, ctx.user_id, at, 0)) == 0


async def test_a_restore_rewinds_mood_and_world_keeps_what_was_earned_and_can_be_undone(desk):
    await desk.do(exploring.explore, "landing")
    await desk.do(exploring.save_checkpoint, "Early")
    mood = await desk.mood()
    await desk.post(span("07:00", 7200))
    await desk.do(exploring.explore, "sands")
    day = await desk.day()
    restored = (await desk.do(exploring.restore_checkpoint, "early")).text
    explorations, earned_since = restored.splitlines()[1:3]
    assert (figures(explorations), figures(earned_since)[0]) == ([4, 3], 2)
    assert (await found(desk), await desk.mood(), await desk.day()) == (["The quay"], mood, day)
    await desk.post(span("07:00", 7200))
    assert await standing(desk) == (102, 100, 4)
    await desk.do(exploring.restore_checkpoint, "before restore")
    assert (len(await found(desk)), await standing(desk)) == (2, (102, 100, 3))


async def test_named_checkpoints_are_never_evicted_and_a_restore_works_at_the_cap(desk, capped):
    capped(checkpoints=2)
    await desk.do(exploring.explore, "")
    for name in ("a", "b", "A"):
        await desk.do(exploring.save_checkpoint, name)
    with pytest.raises(Refusal, match="DAYKEEPER_MAX_CHECKPOINTS"):
        await desk.do(exploring.save_checkpoint, "c")
    for name in ("b", "", "before restore"):
        await desk.do(exploring.restore_checkpoint, name)
    assert await desk.rows("SELECT name FROM checkpoints ORDER BY at") == [("b",), ("A",), ("",)]
    await desk.do(exploring.delete_checkpoint, "b")
    assert await desk.rows("SELECT COUNT(*) FROM discoveries") == [(3,)]
