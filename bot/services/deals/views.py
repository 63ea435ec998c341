"""What managers look at."""

from bot.messages.deals import campaigns as campaign_messages
from bot.messages.deals import deals as messages
from bot.messages.model import Field, Message
from bot.services.call import Call
from bot.services.deals.access import Asker, Card, as_manager, campaign_named, campaign_with, deal_meant
from domain.deals.campaign import Setup, Stage
from domain.deals.states import LIVE, State
from storage.deals import campaigns, deals, letters, prospects, trail

_ENTRIES_SHOWN = 16
FILTERS = {"all": (), "live": LIVE, **{state.value: (state,) for state in State}}


def show_campaign(call: Call, asker: Asker, name: str) -> Message:
    setup = as_manager(call, asker)
    if not name:
        found = campaigns.of_server(call.db, asker.server_id)
        if len(found) != 1:
            return campaign_messages.listing(found, 0)
        name = found[0].name
    campaign = campaign_named(call, asker, name)
    waiting = prospects.counts(call.db, campaign.id)[Stage.WAITING]
    return campaign_messages.dashboard(
        campaign, deals.states_in(call.db, campaign.id), waiting, _trouble(call, setup)
    )


def list_campaigns(call: Call, asker: Asker, skip: int) -> Message:
    as_manager(call, asker)
    return campaign_messages.listing(campaigns.of_server(call.db, asker.server_id), skip)


def list_deals(call: Call, asker: Asker, name: str, which: str) -> Message:
    return page_of_deals(call, asker, campaign_named(call, asker, name).id if name else "", which, 0)


def page_of_deals(call: Call, asker: Asker, campaign_id: str, which: str, beyond: int) -> Message:
    setup = as_manager(call, asker)
    found = deals.page(
        *(call.db, asker.server_id, messages.A_PAGE + 1),
        beyond=beyond,
        newest_first=True,
        campaign_id=campaign_id,
        states=FILTERS.get(which, ()),
    )
    shown = found[: messages.A_PAGE]
    next_page = f"deal.list:{campaign_id}:{which}:{shown[-1].number}" if shown != found else ""
    rows = [(deal, campaign_with(call, asker, deal.campaign_id)) for deal in shown]
    return messages.listing(rows, next_page, _trouble(call, setup))


def show_deal(call: Call, asker: Asker, which: Card | str, up_to: int = 0) -> Message:
    deal = deal_meant(call, asker, which)
    last = min(up_to, deal.entries) or deal.entries
    entries = trail.of_deal(call.db, deal.id, last - _ENTRIES_SHOWN, last)
    return messages.details(deal, campaign_with(call, asker, deal.campaign_id), entries)


def campaign_names(call: Call, asker: Asker) -> list[str]:
    as_manager(call, asker)
    return [campaign.name for campaign in campaigns.of_server(call.db, asker.server_id)]


def deal_choices(call: Call, asker: Asker, so_far: str) -> list[tuple[str, str]]:
    as_manager(call, asker)
    if so_far.isdecimal():
        found = [deal_meant(call, asker, so_far)]
    else:
        found = deals.page(call.db, asker.server_id, 25, newest_first=True, name=so_far)
    return [(f"{d.number}: {d.creator_name} ({messages.state_of(d)})", str(d.number)) for d in found]


def _trouble(call: Call, setup: Setup) -> tuple[Field, ...]:
    return campaign_messages.trouble(setup, letters.stuck(call.db, setup.server_id))
