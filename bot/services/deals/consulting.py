"""When a model is asked about a creator's message. It never sees a limit, and never sets a price."""

from bot.services.call import Call
from bot.services.deals import hearing
from domain.deals.meaning import Table
from domain.deals.states import State
from domain.time import DAY
from storage import members, model_tasks
from storage.deals import campaigns, deals

MOST_CALLS = 40  # for one deal


def table_for_model(call: Call, said: hearing.Said) -> Table | None:
    """None where the model is not to be asked."""
    terms, deal = call.installation.model, hearing.deal_to_hear(call, said)
    if not (terms and deal and said.text and said.author_id == deal.creator_id):
        return None
    member, campaign = members.get(call.db, said.author_id), campaigns.get(call.db, deal.campaign_id)
    spent = (
        deal.model_calls >= MOST_CALLS or model_tasks.total_on(call.db, call.now // DAY) >= terms.daily_calls
    )
    if campaign is None or spent or deal.state is State.ESCALATED or (member and not member.uses_model):
        return None
    return hearing.table_of(deal, campaign)


def count_call(call: Call, said: hearing.Said) -> bool:
    """False where the call is not to be made after all."""
    deal = deals.in_thread(call.db, said.thread_id)
    if deal is None or table_for_model(call, said) is None:
        return False
    deals.count_model_call(call.db, deal)
    model_tasks.add_to_total(call.db, call.now // DAY)
    return True
