"""Applies one step of a server's staged import, and moves its position in the same unit."""

from collections.abc import Callable
from typing import Any

from bot.formats.export.server_records import CampaignRecord, DealRecord, ProspectRecord, ServerRecord
from bot.formats.imports.steps import Step
from bot.services.call import Call
from bot.services.deals import adopting as deals
from domain.chat.audience import Audience
from domain.deals.campaign import Setup
from storage import imports, servers
from storage.deals import setups
from storage.rooms import rooms


def apply_step(call: Call, name: str, step: Step, position: int, following: int) -> bool:
    """The call's user is the server. False where the import is no longer at this step."""
    if imports.get(call.db, name).applied != position:
        return False
    _STEPS[step.kind](call, call.user_id, step.payload)
    imports.save(
        call.db, name, None, imports.Position(following, call.now if step.kind == "finish" else None)
    )
    return True


def _adopt_settings(call: Call, server_id: int, given: Any) -> None:
    """Whatever has been chosen here stays."""
    db, record = call.db, ServerRecord.model_validate(given)
    if servers.audience(db, server_id) == Audience():
        audience = Audience(record.chat_on, frozenset(record.chat_channels), frozenset(record.chat_roles))
        servers.save_audience(db, server_id, audience)
    if not rooms.of_server(db, server_id):
        for channel_id in record.study_rooms:
            rooms.add(db, server_id, channel_id)
    if record.deals and setups.get(db, server_id) is None:
        setups.save(db, Setup(server_id, **dict(record.deals)))


_STEPS: dict[str, Callable[[Call, int, Any], None]] = {
    ServerRecord.kind_name: _adopt_settings,
    CampaignRecord.kind_name: deals.add_campaign,
    DealRecord.kind_name: deals.add_deal,
    ProspectRecord.kind_name: deals.add_prospect,
    "finish": deals.finish,
}
