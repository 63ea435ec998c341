from types import SimpleNamespace

import pytest

from bot.discord_io.buttons import dispatch
from bot.discord_io.client import Daykeeper
from bot.privacy import privacy
from bot.settings import settings
from domain.refusal import NotAllowed, Refusal
from domain.time import MINUTE
from tests.support.desk import Desk
from tests.support.populate import populate
from tests.support.spans import ZONE
from tests.transfer.test_schema import rows_of


async def test_erasure_empties_every_table_the_log_and_the_free_pages(desk):
    await populate(desk)
    assert b"Zqx" in desk.stored_bytes()
    await desk.save(privacy.erase, desk.now)
    assert not any((await rows_of(desk, desk.user_id)).values())
    assert b"zqx" not in desk.stored_bytes().lower()
    assert desk.app.db.folder.url or await desk.rows("SELECT * FROM tombstones") == []


async def test_erasure_leaves_other_members_as_they_were(app):
    bob = await populate(await Desk(app, 2002).start())
    ada = Desk(app)
    await ada.save(settings.start, "UTC", None)
    before = await rows_of(ada, bob.user_id)
    await ada.save(privacy.erase, ada.now)
    assert await rows_of(ada, bob.user_id) == before


async def test_an_old_red_button_erases_nothing(desk):
    asked_at = desk.now
    await desk.wait(MINUTE)
    await desk.do(privacy.erase, asked_at)
    await desk.do(settings.start, ZONE, None)
    with pytest.raises(Refusal, match="expired"):
        await desk.do(privacy.erase, asked_at)
    assert await desk.rows("SELECT COUNT(*) FROM members") == [(1,)]


@pytest.mark.parametrize("action", ["data.erase", "task.tick", "source.zone"])
async def test_a_button_that_is_somebody_elses_is_refused_before_anything_else(app, action):
    await Daykeeper(app).load_cogs()
    with pytest.raises(NotAllowed):
        await dispatch(SimpleNamespace(user=SimpleNamespace(id=2002), custom_id=f"{action}:1001:1"))
