"""What holds for every source alike."""

import itertools
import random
import re
import zipfile

import pytest

from bot.coach.summary import source_fields
from bot.core.messages import to_json
from bot.focus import days, intake, rules
from bot.privacy import privacy
from bot.sources import envelopes, sources
from bot.sources.envelopes import ChannelPost, parts_of
from bot.transfer.export import export_member
from bot.web import deliveries
from domain.focus.categories import Category
from domain.focus.spans import Span
from domain.refusal import TooFast
from domain.rooms import ROOM_TIME
from domain.sources import MAX_SOURCES, SourceKind, note
from domain.time import DAY, HOUR, MINUTE, SECOND
from storage import members
from storage import sources as stored
from tests.sources.support import (
    active_minutes,
    add,
    beat,
    event,
    on_github,
    send_beats,
    send_events,
    send_to_github,
)
from tests.support.desk import Desk
from tests.support.spans import PLAY, at, away, span


async def send_spans(desk, _, reported):
    await desk.post(reported)


async def test_a_day_from_four_sources_is_the_same_in_any_order_and_never_longer_than_the_clock(app):
    files = itertools.cycle(["a.py", "a.py", "game.py"])
    on_the_phone = {"08:10": "opened", "08:15": "closed", "09:10": "opened", "09:40": "opened"}
    reports = [
        (send_spans, span("08:00", 1800, device="desk")),
        (send_spans, span("08:30", 600, PLAY, device="desk")),
        (send_spans, away("08:20", 300, "desk")),
        (send_spans, Span(at("08:00"), at("09:00"), ROOM_TIME)),
        (send_spans, Span(at("09:00"), at("09:45"), ROOM_TIME)),
        *((send_beats, beat(f"08:{minute}", next(files))) for minute in range(18, 60, 7)),
        *((send_events, event(*each)) for each in on_the_phone.items()),
    ]
    reports += reports[::3]
    days = []
    for number in range(5):
        desk = await Desk(app, 1 + number).start()
        source = await add(desk, "generic")
        await desk.do(rules.add_rule, "game.py", Category.NEUTRAL)
        for send, report in random.Random(number).sample(reports, len(reports)):
            await send(desk, source, report)
        days.append(await desk.day())
    assert all(day == days[0] for day in days)
    assert [interval["active_seconds"] for interval in days[0]["intervals"]] == [900] * 7 + [600]
    # The room counts only where nothing else does.
    assert re.search("67%.*Study room.*33%.*Instagram", days[0]["intervals"][4]["reason"])


async def send_everything(desk, source):
    await send_beats(desk, source, *(beat(t, "/Zqxfolder/Zqxsecret.py") for t in ("09:50", "09:59")))
    await send_events(desk, source, event("09:40", "opened"), event("09:45", "closed"))
    await send_to_github(desk, source, "push", on_github(repository="ada/Zqxsecret"))
    await desk.do(intake.save_note, desk.now, note("hook", "about Zqxsecret"))


@pytest.mark.parametrize("afterwards", [False, True])
@pytest.mark.parametrize(
    "choice", [(rules.add_rule, "Zqxsecret", Category.PRIVATE), (privacy.change_privacy, None, False, None)]
)
async def test_a_private_rule_or_titles_off_leaves_no_text_of_any_source(desk, choice, afterwards):
    source = await add(desk, "github")
    if afterwards:
        await send_everything(desk, source)
        assert len(await desk.rows("SELECT 1 FROM spans WHERE title LIKE '%Zqxsecret%'")) == 5
    await desk.do(*choice)
    if not afterwards:
        await send_everything(desk, source)
    assert "Zqx" not in str(await desk.rows("SELECT * FROM spans"))
    assert await active_minutes(desk) == 14
    fields = await desk.ask(lambda ctx: source_fields(ctx, days.today(ctx)))
    assert [field.value for field in fields] == ["1 push", "1 note, not shown"]


async def test_nothing_from_a_time_without_collection_is_stored_or_bridged(desk):
    source = await add(desk, "github")
    await desk.do(privacy.change_privacy, None, None, False)
    await send_to_github(desk, source, "push", on_github())
    await desk.do(intake.save_note, desk.now, note("hook", "text"))
    await desk.wait(4 * MINUTE)
    await desk.do(privacy.change_privacy, None, None, True)
    await desk.wait(HOUR)
    await send_beats(desk, source, *map(beat, ("09:58", "10:02", "10:06")))
    await send_events(desk, source, event("10:01", "opened"))
    assert await active_minutes(desk) == 4
    assert (
        await desk.rows("SELECT 1 FROM spans WHERE end_at > ? AND start_at < ?", at("10:00"), at("10:04"))
        == []
    )
    assert await desk.rows("SELECT 1 FROM mood_log") == []


async def test_the_members_cap_holds_and_marks_expire_with_the_titles(desk):
    source = await add(desk, "github")
    await send_everything(desk, source)
    await desk.save(lambda ctx: members.set_cap(ctx.db, ctx.user_id, 100))
    for send in (
        send_beats(desk, source, beat("09:00")),
        send_events(desk, source, event("09:00", "opened")),
        send_to_github(desk, source, "push", on_github()),
    ):
        with pytest.raises(TooFast, match="cap"):
            await send
    await desk.wait(HOUR)
    await desk.come_back_at("2026-04-05T10:00")
    assert (await desk.rows("SELECT * FROM spans"), await desk.rows("SELECT used FROM allowances")) == (
        [],
        [(0,)],
    )


async def test_a_first_delivery_is_confirmed_once_and_after_quiet_hours(desk):
    source = await add(desk, "wakatime", "My *editor*")
    await desk.wait_until("23:00")
    await send_beats(desk, source)
    await send_beats(desk, source)
    await desk.wait(DAY)
    ((when, _, message),) = desk.said
    assert when == at("2026-03-05T08:00")
    assert "My \\*editor\\*" in message.text


async def test_a_signing_secret_is_in_no_message_and_no_export_and_leaves_the_disk_when_revoked(
    desk, tmp_path
):
    secret = "whsec_Zqxsigning"
    recipe = await desk.do(
        lambda ctx: sources.add_source(ctx, SourceKind.SIGNED, "", "id", "none:id", signing_secret=secret)
    )
    export_member(desk.app.db.folder, desk.user_id, tmp_path / "export.zip", desk.now)
    with zipfile.ZipFile(tmp_path / "export.zip") as archive:
        exported = b"".join(map(archive.read, archive.namelist())).decode()
    assert '"signed"' in exported
    assert secret not in exported + to_json(recipe) + to_json(await desk.ask(sources.list_sources))
    assert secret.encode() in desk.stored_bytes()
    await desk.do(sources.revoke_source, "signed")
    assert secret.encode() not in desk.stored_bytes()


async def test_the_longest_list_of_sources_and_the_longest_notes_fit_discord(desk):
    for number in range(MAX_SOURCES):
        source = await add(desk, "github", f"{number}".rjust(50, "*"), login="_" * 39)
        await desk.save(deliveries.record_failure, source, "*" * 500)
        await desk.save(intake.save_note, desk.now, note("hook", "@everyone [x](https://a.example) " * 99))
    pages = {(await desk.ask(sources.list_sources, {}, page)).body for page in range(MAX_SOURCES)}
    assert max(map(len, pages)) <= 4_096
    assert sum(page.count("Last error") for page in pages) == MAX_SOURCES
    (notes,) = await desk.ask(lambda ctx: source_fields(ctx, days.today(ctx)))
    assert len(notes.value) <= 1_024
    assert notes.value.endswith("and 15 more")
    assert "@everyone" not in notes.value
    assert "://" not in notes.value


@pytest.mark.parametrize(
    ("content", "embeds", "kinds"),
    [
        ('```json\n{"Type": "phone", "data": {"event": "closed"}}\n```', [], ["closed"]),
        (
            "",
            [{"title": "Apprise", "description": '{"type": "phone", "data": {"event": "closed"}}'}],
            ["closed"],
        ),
        ("<@9>", [{"fields": [{"name": "Washer", "value": "done"}]}], ["note"]),
        ('Phone\r\n{"type": "phone", "data": {"event": "closed"}}', [], ["closed"]),
        ('Phone\n```json\n{"type": "phone", "data": {"event": "closed"}}\n```', [], ["closed"]),
        ('It failed:\n```\n{"type": "error", "data": 5}\n```', [], ["note"]),
        ('{"temperature": 21}', [], ["note"]),
        ('{"type": "weather", "data": 21}', [], []),
    ],
)
async def test_a_post_is_data_or_a_note_at_the_time_it_was_made(desk, content, embeds, kinds):
    source_id = await add(desk, "channel")
    await desk.do(lambda ctx: stored.pair(ctx.db, source_id, 3, 2, 0))
    post = ChannelPost(1, 2, 3, desk.now - 30 * SECOND, parts_of(content, embeds, 9))
    for _ in range(2):
        await desk.do(
            lambda ctx: envelopes.save_post(ctx, stored.get(ctx.db, source_id), post, sees_content=True)
        )
    assert await desk.rows("SELECT kind, start_at FROM spans") == [(kind, post.at) for kind in kinds]


def test_a_note_holds_the_words_of_a_post_and_not_its_markup():
    parts = ("## **Deployed** <:ship:12>", "[billing 1.9](https://acme.dev/r/1) to `prod_eu` by <@1>, 2 * 3")
    assert ChannelPost(1, 2, 3, 4, parts).text == "Deployed :ship: · billing 1.9 to prod_eu by …, 2 * 3"
