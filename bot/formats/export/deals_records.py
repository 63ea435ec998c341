"""A person's part in deals. It holds what they could see or wrote, and so nothing of a campaign's limits."""

from typing import Any

from bot.formats.export.records import iso
from bot.formats.export.scope import RecordKind, Rows, Scope
from domain.deals.model import Deal, Entry, Happening, Party
from storage.deals import campaigns, deals, prospects, trail
from storage.session import Session


def _parts(scope: Scope) -> Rows:
    db, user_id = scope.db, scope.member.id
    for deal in deals.of_creator(db, user_id):
        if scope.start <= deal.opened_at < scope.end:
            yield _as_creator(db, deal)
    for entry in trail.of_manager(db, user_id):
        if scope.start <= entry.at < scope.end:
            yield {"role": "manager", "at": iso(entry.at), "action": entry.kind, "words": entry.words}
    for row in prospects.naming(db, user_id):
        if scope.start <= row.added_at < scope.end:
            yield {
                "role": "on a roster",
                "at": iso(row.added_at),
                "name": row.name,
                "views": round(row.views),
            }


def _as_creator(db: Session, deal: Deal) -> dict[str, Any]:
    campaign = campaigns.get(db, deal.campaign_id)
    return {
        "role": "creator",
        "server_id": str(deal.server_id),
        "deal": deal.number,
        "at": iso(deal.opened_at),
        "name": deal.creator_name,
        "views": round(deal.views),
        "engagement_percent": deal.engagement and f"{deal.engagement:f}",
        "state": deal.state,
        "voided": deal.voided,
        "currency": campaign and campaign.currency,
        "offer": f"{deal.offer:f}",
        "your_ask": deal.their_ask and f"{deal.their_ask:f}",
        "deliverables": deal.deliverables,
        "due": deal.due,
        "payment_terms": deal.terms,
        "messages": [
            {"at": iso(entry.at), "by": entry.party, "words": entry.words}
            for entry in trail.of_deal(db, deal.id)
            if _in_the_thread(entry)
        ],
    }


def _in_the_thread(entry: Entry) -> bool:
    return entry.kind == Happening.SAID or (entry.kind == Happening.EDITED and entry.party is Party.CREATOR)


KINDS = (RecordKind("deals", (), _parts, why_not_imported="records of deals, which belong to their server"),)
