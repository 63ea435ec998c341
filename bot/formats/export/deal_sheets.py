"""A campaign's deals and audit trail, as files that a spreadsheet opens and runs nothing of."""

import io
from collections.abc import Iterable, Iterator
from decimal import Decimal

from bot.formats.export.archives import open_archive, write_sheet
from bot.formats.export.records import iso
from domain.deals.campaign import Campaign
from domain.deals.money import rounded
from domain.deals.tracker import cpm_of
from domain.refusal import Refusal, TooLarge
from storage.deals import campaigns, deals, trail
from storage.folder import DataFolder
from storage.session import Session

Sheet = Iterator[Iterable[object]]

# Headings.
_OF_CAMPAIGNS = "campaign status currency budget spent reserved left min_cpm max_cpm mean_cpm"
_OF_DEALS = """campaign deal creator creator_id opened state voided views engagement_percent
    rounds currency opening_offer our_offer their_ask agreed_price cpm
    deliverables due payment_terms"""
_OF_THE_TRAIL = "campaign deal entry at by manager_id event from to amount reason words"


def export_campaign(folder: DataFolder, campaign_id: str, largest: int) -> bytes:
    content = io.BytesIO()
    with folder.transaction("read") as db, open_archive(content) as archive:
        if (campaign := campaigns.get(db, campaign_id)) is None:
            raise Refusal("That campaign has been deleted.")
        for name, rows in sheets(db, [campaign]).items():
            write_sheet(archive, name, rows)
    if content.tell() > largest:
        raise TooLarge(
            "That is more than Discord lets me attach. The operator can run `daykeeper export --server`."
        )
    return content.getvalue()


def sheets(db: Session, chosen: list[Campaign]) -> dict[str, Sheet]:
    return {
        "campaigns.csv": _campaigns(chosen),
        "deals.csv": _deals(db, chosen),
        "audit_trail.csv": _trail(db, chosen),
    }


def _campaigns(chosen: list[Campaign]) -> Sheet:
    yield _OF_CAMPAIGNS.split()
    for c in chosen:
        totals = c.tracker
        amounts = c.budget, totals.spent, totals.reserved, c.left, c.min_cpm, c.max_cpm, totals.mean_cpm
        yield c.name, c.status, c.currency, *(_money(amount, c) for amount in amounts)


def _deals(db: Session, chosen: list[Campaign]) -> Sheet:
    yield _OF_DEALS.split()
    for campaign in chosen:
        for d in deals.of_campaign(db, campaign.id):
            amounts = d.opening, d.offer, d.their_ask, d.agreed_price, cpm_of(d.offer, d.views)
            yield (
                *(campaign.name, d.number, d.creator_name, _id(d.creator_id), iso(d.opened_at), d.state),
                *("yes" if d.voided else "no", round(d.views), d.engagement, d.round, campaign.currency),
                *(_money(amount, campaign) for amount in amounts),
                *(d.deliverables, d.due, d.terms),
            )


def _trail(db: Session, chosen: list[Campaign]) -> Sheet:
    yield _OF_THE_TRAIL.split()
    for campaign in chosen:
        for deal in deals.of_campaign(db, campaign.id):
            for e in trail.of_deal(db, deal.id):
                yield (
                    *(campaign.name, deal.number, e.position, iso(e.at), e.party, _id(e.manager_id), e.kind),
                    *(e.from_state, e.to_state, _money(e.amount, campaign), e.reason, e.words),
                )


def _money(amount: Decimal | None, campaign: Campaign) -> Decimal | None:
    return None if amount is None else rounded(amount, campaign.currency)


def _id(user_id: int | None) -> str:
    """As a mention: a spreadsheet would round the bare number to 15 digits."""
    return f"<@{user_id}>" if user_id else ""
