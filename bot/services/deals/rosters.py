"""A roster is previewed, confirmed, and then worked through by a job."""

from collections.abc import Sequence
from dataclasses import replace

from bot.messages.deals import deals as deal_messages
from bot.messages.deals import rosters as messages
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.deals import opening
from bot.services.deals.access import Asker, campaign_named, campaign_with
from bot.services.deals.campaigns import not_closed, schedule_work
from domain.deals.campaign import MOST_ROSTER_ROWS, Campaign, Prospect, Stage, Status
from domain.refusal import Refusal, TooLarge
from domain.text import shortened
from storage.deals import errands, prospects

_UNCONFIRMED = (Stage.PREVIEW, Stage.UNREADABLE)


def taking_rosters(call: Call, asker: Asker, name: str) -> Campaign:
    return not_closed(campaign_named(call, asker, name))


def preview(call: Call, asker: Asker, name: str, rows: Sequence[Prospect]) -> Message:
    """It replaces any earlier preview."""
    campaign = taking_rosters(call, asker, name)
    if not rows:
        raise Refusal("That file has headings, but no creators under them.")
    upload = prospects.last_upload(call.db, campaign.id) + 1
    prospects.discard(call.db, campaign.id, *_UNCONFIRMED)
    if prospects.counts(call.db, campaign.id).total() + len(rows) > MOST_ROSTER_ROWS:
        raise TooLarge(
            f"At most {MOST_ROSTER_ROWS:,} roster rows can wait in a campaign. Send the file in parts."
        )
    first_lines: dict[int, int] = {}
    checked = [_checked(call, campaign, row, first_lines) for row in rows]
    dated = (replace(row, campaign_id=campaign.id, upload=upload, added_at=call.now) for row in checked)
    prospects.save(call.db, campaign.server_id, dated)
    return show_page(call, asker, campaign.id, 0)


def show(call: Call, asker: Asker, name: str) -> Message:
    return show_page(call, asker, campaign_named(call, asker, name).id, 0)


def show_page(call: Call, asker: Asker, campaign_id: str, skip: int) -> Message:
    campaign = campaign_with(call, asker, campaign_id)
    if unconfirmed := prospects.at_stage(call.db, campaign.id, *_UNCONFIRMED, limit=MOST_ROSTER_ROWS):
        return messages.preview(campaign, unconfirmed, skip)
    rows = prospects.at_stage(call.db, campaign.id, Stage.WAITING, limit=messages.A_PAGE, skip=skip)
    return messages.waiting(campaign, rows, skip, prospects.counts(call.db, campaign.id))


def confirm(call: Call, asker: Asker, campaign_id: str, upload: str, added_at: str) -> Message:
    campaign = _previewed(call, asker, campaign_id, upload, added_at)
    if campaign.status is not Status.OPEN:
        raise Refusal(f"That campaign is {campaign.status}, so it opens no deals.")
    prospects.discard(call.db, campaign.id, Stage.UNREADABLE)
    prospects.confirm(call.db, campaign.id)
    schedule_work(call, campaign)
    return messages.confirmed(campaign, prospects.counts(call.db, campaign.id))


def discard(call: Call, asker: Asker, campaign_id: str, upload: str, added_at: str) -> Message:
    prospects.discard(call.db, _previewed(call, asker, campaign_id, upload, added_at).id, *_UNCONFIRMED)
    return messages.DISCARDED


def discard_waiting(call: Call, asker: Asker, campaign_id: str) -> Message:
    prospects.discard(call.db, campaign_with(call, asker, campaign_id).id, Stage.WAITING)
    return Message("The waiting rows are discarded.")


def waiting_rows(call: Call, asker: Asker, name: str) -> list[tuple[str, str]]:
    """Labels and values, to choose from."""
    rows = _waiting(call, campaign_named(call, asker, name))
    return [(f"Row {row.line}: {row.name}", f"{row.line}/{row.upload}") for row in rows]


def link(call: Call, asker: Asker, name: str, typed_row: str, creator: opening.Creator) -> Message:
    campaign = campaign_named(call, asker, name)
    wanted = typed_row.casefold().removeprefix("row ")
    found = [
        row
        for row in _waiting(call, campaign)
        if wanted in (str(row.line), f"{row.line}/{row.upload}", row.name.casefold())
    ]
    if len(found) != 1:
        raise Refusal(
            f'{"Several waiting rows fit" if found else "No waiting row fits"} "{shortened(typed_row, 60)}". '
            "Choose one from the list that appears as you type."
        )
    talk = opening.begin(call, campaign, creator, found[0].views, found[0].engagement)
    talk.send_for(errands.INVITE, call.user_id)
    talk.save()
    prospects.remove(call.db, found[0])
    return deal_messages.opened(talk.deal, campaign, talk.setup)


def _waiting(call: Call, campaign: Campaign) -> list[Prospect]:
    return prospects.at_stage(call.db, campaign.id, Stage.WAITING, limit=MOST_ROSTER_ROWS)


def _checked(call: Call, campaign: Campaign, row: Prospect, first_lines: dict[int, int]) -> Prospect:
    if row.creator_id is None:
        return replace(row, problem=row.problem or messages.NO_MEMBER)
    first = first_lines.setdefault(row.creator_id, row.line)
    repeated = f"The same member as row {first}." if first != row.line else ""
    problem = repeated or opening.already_in(call.db, campaign, row.creator_id)
    return replace(row, stage=Stage.UNREADABLE, problem=problem) if problem else row


def _previewed(call: Call, asker: Asker, campaign_id: str, upload: str, added_at: str) -> Campaign:
    campaign = campaign_with(call, asker, campaign_id)
    first = prospects.at_stage(call.db, campaign.id, *_UNCONFIRMED, limit=1)
    if [(str(row.upload), str(row.added_at)) for row in first] != [(upload, added_at)]:
        raise Refusal(
            "That preview has been sent, discarded or replaced. `/campaign roster` shows what waits."
        )
    return campaign
