"""The deal routes' use cases. A server's token stands for its managers."""

import json
import re
from decimal import Decimal
from typing import Any

from bot.formats.deals.campaign_fields import PostedCampaign
from bot.services import deliveries
from bot.services.call import Call
from bot.services.deals.campaigns import add
from domain.deals.campaign import Campaign
from domain.deals.model import Deal
from domain.deals.money import rounded
from domain.deals.states import State
from domain.refusal import Conflict, NotAllowed, Refusal, UnknownToken
from domain.time import DAY
from storage import inbox, sources
from storage.deals import campaigns, deals, setups
from storage.session import Session

A_PAGE = 1_000
_UNKNOWN = "That token is unknown or has been replaced; `/server token` makes a new one."


def identify(db: Session, token_hash: str) -> setups.Token:
    if token := setups.token_with(db, token_hash):
        return token
    if sources.by_token(db, token_hash):
        raise NotAllowed("That is a member's token. This route takes the server's, from `/server token`.")
    raise UnknownToken(_UNKNOWN)


def create_campaign(
    call: Call, token: setups.Token, delivery: deliveries.Delivery, posted: PostedCampaign
) -> str:
    if setups.token_of(call.db, token.server_id) != token:  # replaced while the body was read
        raise UnknownToken(_UNKNOWN)
    if answer := deliveries.first_answer(call.db, delivery):
        return answer
    if setups.frozen(call.db, token.server_id):
        raise Conflict("I have been removed from this server, so its deals are frozen until I am back.")
    campaign = add(call, token.server_id, _as_typed(posted))
    answer = json.dumps({"id": campaign.id, "name": campaign.name, "currency": campaign.currency})
    if delivery.idempotency_key:
        inbox.record(
            call.db, delivery.key, None, inbox.Handled(delivery.request_hash, answer), call.now + DAY
        )
    return answer


def _as_typed(posted: PostedCampaign) -> dict[str, Any]:
    """A person's 20.000 may mean thousands. A program's is a decimal, which a fourth place makes plain."""
    typed = posted.model_dump()
    for name in ("budget", "min_cpm", "max_cpm"):
        typed[name] += "0" * bool(re.fullmatch(r"\d+\.\d{3}", typed[name]))
    return typed


def list_deals(
    db: Session, server_id: int, after: int, limit: int, name: str, state: State | None
) -> dict[str, Any]:
    only = campaigns.named(db, server_id, name) if name else None
    if name and only is None:
        raise Refusal("campaign is not the name of a campaign in this server.")
    found = deals.page(
        db,
        server_id,
        limit + 1,
        beyond=after,
        campaign_id=only.id if only else "",
        states=[state] if state else [],
    )
    by_id = {campaign.id: campaign for campaign in campaigns.of_server(db, server_id)}
    return {
        "deals": [
            _as_json(deal, by_id[deal.campaign_id]) for deal in found[:limit] if deal.campaign_id in by_id
        ],
        "next": str(found[limit - 1].number) if len(found) > limit else None,
    }


def _as_json(deal: Deal, campaign: Campaign) -> dict[str, Any]:
    def money(amount: Decimal | None) -> str | None:
        return None if amount is None else f"{rounded(amount, campaign.currency):f}"

    return {
        "id": str(deal.number),
        "campaign": campaign.name,
        "creator_id": str(deal.creator_id) if deal.creator_id else None,
        "thread_id": str(deal.thread_id) if deal.thread_id else None,
        "state": deal.state,
        "round": deal.round,
        "our_offer": money(deal.offer),
        "their_ask": money(deal.their_ask),
        "agreed_price": money(deal.agreed_price),
        "currency": campaign.currency,
        "escalated_for": deal.ground,
        "voided": deal.voided,
    }
