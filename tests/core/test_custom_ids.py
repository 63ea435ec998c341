import pytest

from bot.client import Daykeeper
from bot.custom_ids import StaleButton, route
from domain.time import local


async def test_an_id_of_another_form_is_refused_before_anything_happens(app):
    client = Daykeeper(app)
    await client.load_cogs()
    for custom_id in (
        "gone",
        "focus.history",
        "focus.resume:1",
        "focus.done:1",
        "focus.pause:½",
        f"focus.pause:{2**63}",
        "source.connect:fax",
        "roster.send:1",
        "roster.page:1",
        "deal.accept",
    ):
        with pytest.raises(StaleButton):
            await route(client.actions, None, custom_id)


async def test_an_error_behind_the_handler_is_not_taken_for_an_old_button():
    async def handler(_, zone):
        local(0, zone)

    with pytest.raises(ValueError, match="keys"):
        await route({"show": handler}, None, "show:/nowhere")


async def test_a_form_that_lacks_a_field_is_from_another_version():
    async def handler(fields):
        return fields["activity"]

    with pytest.raises(StaleButton):
        await route({"log": handler}, {"what": "reading"}, "log")
