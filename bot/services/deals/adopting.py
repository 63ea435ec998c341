"""Campaigns and deals from a server's export. What is here already stays as it is."""

import itertools
from dataclasses import replace
from typing import Any

from bot.formats.export.server_records import CampaignRecord, DealRecord, ProspectRecord
from bot.services.call import Call
from bot.services.deals import mishaps
from bot.services.deals.campaigns import schedule_work
from bot.services.deals.negotiation import Negotiation
from domain.deals.campaign import LONGEST, Campaign, Prospect, Stage
from domain.deals.model import Deal, Entry, Ground
from domain.deals.states import State
from domain.text import shortened
from storage.deals import campaigns, deals, errands, prospects, setups, trail


def add_campaign(call: Call, server_id: int, given: Any) -> None:
    record = CampaignRecord.model_validate(given)
    if campaigns.get(call.db, record.id) is None:
        stem = shortened(record.name, LONGEST["name"] - 6)
        names = itertools.chain([record.name], (f"{stem} ({number})" for number in itertools.count(2)))
        free = next(name for name in names if campaigns.named(call.db, server_id, name) is None)
        fields: dict[str, Any] = record.fields() | {"name": free, "resumed_at": record.resumed_at or 0}
        campaigns.save(call.db, Campaign(server_id=server_id, **fields))


def add_deal(call: Call, server_id: int, given: Any) -> None:
    db, record = call.db, DealRecord.model_validate(given)
    setup = setups.get(db, server_id)
    if setup is None or deals.get(db, record.id) or not _is_here(call, server_id, record.campaign_id):
        return
    number = setup.last_number + 1 if deals.numbered(db, server_id, record.number) else record.number
    setups.save(db, replace(setup, last_number=max(number, setup.last_number)))
    fields: dict[str, Any] = record.fields("trail") | {
        "number": number,
        "thread_id": None if deals.in_thread(db, record.thread_id or 0) else record.thread_id,
        "read_up_to": record.read_up_to or 0,
        "quiet_since": record.quiet_since or call.now,
    }
    talk = Negotiation(db, call.now, Deal(server_id=server_id, entries=len(record.trail), **fields), new=True)
    if talk.deal.live:
        _carry_on(talk)
    talk.save()
    trail.add(db, server_id, (Entry(record.id, n, **e.fields()) for n, e in enumerate(record.trail, 1)))


def _carry_on(talk: Negotiation) -> None:
    deal = talk.deal
    if deal.creator_id is None:
        mishaps.end_for_erasure(talk)
    elif deal.reserved and talk.campaign.left < 0:
        talk.change(reserved=False)
        talk.escalate(Ground.NO_BUDGET)
    elif deal.thread_id:
        talk.send_for(errands.READ_THREAD)
    elif deal.state is State.INITIAL_OFFER:
        talk.send_for(errands.MAKE_THREAD, maybe_done=True)
    else:
        talk.escalate(Ground.IMPORTED)


def add_prospect(call: Call, server_id: int, given: Any) -> None:
    """Each waits for a manager: an import sends nobody a new offer."""
    record = ProspectRecord.model_validate(given)
    row = replace(Prospect(**record.fields()), stage=Stage.WAITING, problem=record.problem or "Imported.")
    if _is_here(call, server_id, row.campaign_id) and not prospects.has(call.db, row):
        prospects.save(call.db, server_id, [row])


def finish(call: Call, server_id: int, _: Any) -> None:
    for campaign in campaigns.of_server(call.db, server_id):
        schedule_work(call, campaign)


def _is_here(call: Call, server_id: int, campaign_id: str) -> bool:
    campaign = campaigns.get(call.db, campaign_id)
    return campaign is not None and campaign.server_id == server_id
