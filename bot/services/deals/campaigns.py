"""Creating, changing and ending campaigns."""

import secrets
from dataclasses import replace
from decimal import Decimal

from bot.formats.deals.campaign_fields import Typed, currency_in, read_fields
from bot.messages.deals import campaigns as messages
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.deals import job_kinds
from bot.services.deals.access import Asker, as_manager, campaign_named, campaign_with
from domain.deals.campaign import MOST_CAMPAIGNS, Campaign, Stage, Status
from domain.deals.money import written
from domain.refusal import Conflict, Refusal
from storage import jobs
from storage.deals import campaigns, erasure, prospects

# Above this a CPM is believable only in a currency of small units, where the budget is as large.
_ORDINARY_CPM, _FEWEST_THOUSANDS = Decimal(10_000), 20


def create(call: Call, asker: Asker, typed: Typed) -> Message:
    as_manager(call, asker)
    return messages.saved(add(call, asker.server_id, typed), new=True)


def add(call: Call, server_id: int, typed: Typed) -> Campaign:
    if campaigns.count(call.db, server_id) >= MOST_CAMPAIGNS:
        raise Refusal(
            f"This server has {MOST_CAMPAIGNS} campaigns, which is the limit. `/campaign delete` frees one."
        )
    currency = currency_in(typed)
    fields = read_fields(typed, currency)
    return _save(call, Campaign(secrets.token_hex(8), server_id, call.now, currency=currency, **fields))


def edit(call: Call, asker: Asker, name: str, typed: Typed) -> Message:
    campaign = not_closed(campaign_named(call, asker, name))
    if not (fields := read_fields(typed, campaign.currency)):
        raise Refusal("Give at least one thing to change.")
    return messages.saved(_save(call, replace(campaign, **fields)), new=False)


def pause(call: Call, asker: Asker, name: str) -> Message:
    return _set(call, replace(not_closed(campaign_named(call, asker, name)), status=Status.PAUSED))


def resume(call: Call, asker: Asker, name: str) -> Message:
    campaign = campaign_named(call, asker, name)
    if campaign.status is not Status.PAUSED:
        raise Refusal(f"That campaign is {campaign.status}, not paused.")
    return _set(call, replace(campaign, status=Status.OPEN, resumed_at=call.now))


def close(call: Call, asker: Asker, name: str) -> Message:
    campaign = not_closed(campaign_named(call, asker, name))
    return (
        messages.confirm_closing(campaign) if campaign.tracker.live else close_now(call, asker, campaign.id)
    )


def close_now(call: Call, asker: Asker, campaign_id: str) -> Message:
    campaign = not_closed(campaign_with(call, asker, campaign_id))
    prospects.discard(call.db, campaign.id, *Stage)
    return _set(call, replace(campaign, status=Status.CLOSED))


def ask_to_delete(call: Call, asker: Asker, name: str) -> Message:
    return messages.confirm_deleting(_ended(campaign_named(call, asker, name)))


def delete(call: Call, asker: Asker, campaign_id: str) -> Message:
    campaign = _ended(campaign_with(call, asker, campaign_id))
    campaigns.remove(call.db, campaign.id)
    call.outlast_restores(erasure.CAMPAIGN, campaign.id)
    return messages.deleted(campaign)


def schedule_work(call: Call, campaign: Campaign) -> None:
    jobs.schedule(call.db, jobs.Job(job_kinds.CAMPAIGN, None, call.now, campaign.id))


def _set(call: Call, campaign: Campaign) -> Message:
    campaigns.save(call.db, campaign)
    schedule_work(call, campaign)
    return messages.status_changed(campaign)


def _save(call: Call, campaign: Campaign) -> Campaign:
    low, high = (written(cpm, campaign.currency) for cpm in (campaign.min_cpm, campaign.max_cpm))
    if campaign.min_cpm > campaign.max_cpm:
        raise Refusal(f"The minimum CPM (min_cpm, {low}) is above the maximum (max_cpm, {high}).")
    if campaign.max_cpm > max(_ORDINARY_CPM, campaign.budget / _FEWEST_THOUSANDS):
        raise Refusal(f"The maximum CPM (max_cpm, {high}) is too large. It is the price of 1,000 views.")
    if campaign.left < 0:
        bound = written(campaign.budget - campaign.left, campaign.currency)
        raise Refusal(f"The budget cannot go below the {bound} that is agreed or on offer.")
    namesake = campaigns.named(call.db, campaign.server_id, campaign.name)
    if namesake and namesake.id != campaign.id:
        raise Conflict(f'There is already a campaign with the name "{campaign.name}".')
    campaigns.save(call.db, campaign)
    return campaign


def not_closed(campaign: Campaign) -> Campaign:
    if campaign.status is Status.CLOSED:
        raise Refusal("That campaign is closed.")
    return campaign


def _ended(campaign: Campaign) -> Campaign:
    if campaign.status is not Status.CLOSED or campaign.tracker.live:
        raise Refusal("Only a closed campaign can be deleted. `/campaign close` comes first.")
    return campaign
