import contextlib

from bot.deals import campaigns
from storage import tombstones
from tests.deals.office import MIA


class Undo(Exception):
    pass


async def test_a_restore_brings_back_no_campaign_that_was_deleted(app, office, talk):
    await talk.say("$1,800, says Zqx")
    campaign, left = await office.campaign(), []
    await office.manage(campaigns.close_confirmed, campaign.id)
    await office.wait(1)

    def delete_and_undo(ctx):
        campaigns.delete(ctx, office.owner, campaign.id)
        left.extend(tombstones.recorded(ctx.db))
        raise Undo

    with contextlib.suppress(Undo):
        await office.do(MIA, delete_and_undo)
    assert "Zqx" in str(await office.rows("SELECT words FROM deal_entries"))
    await office.do(None, lambda ctx: tombstones.replay(ctx.db, left))
    assert await office.rows("SELECT words FROM deal_entries UNION SELECT name FROM campaigns") == []
