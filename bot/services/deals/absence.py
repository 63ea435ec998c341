"""A bot can be removed from a server by accident, so its deals are frozen for a while before they go."""

from dataclasses import replace

from bot.messages.deals import cards, rosters
from bot.services.call import Call
from bot.services.deals import job_kinds, mishaps, notices
from bot.services.deals.campaigns import schedule_work
from bot.services.deals.timers import DOWNTIME
from domain.deals.campaign import KEPT_AFTER_REMOVAL
from domain.deals.model import Ground
from domain.deals.states import LIVE
from domain.time import MINUTE
from storage import jobs, servers
from storage.deals import campaigns, deals, prospects, setups
from storage.jobs import Job
from storage.session import Signal

A_SLICE = 10
CONNECTING_MAY_TAKE = 10 * MINUTE


def bot_removed(call: Call, server_id: int) -> None:
    setup = setups.get(call.db, server_id)
    if setup is None:
        servers.erase(call.db, server_id)
    elif setup.removed_at is None:
        servers.erase_all_but_deals(call.db, server_id)
        setups.save(call.db, replace(setup, removed_at=call.now))
        jobs.schedule(call.db, _erasure(server_id, call.now + KEPT_AFTER_REMOVAL))


def erase_when_due(call: Call, job: Job) -> None:
    server_id = int(job.subject)
    if call.now - job.due_at > DOWNTIME:  # the bot may have been invited again while it was down
        jobs.schedule(call.db, _erasure(server_id, call.now + CONNECTING_MAY_TAKE))
    elif setups.frozen(call.db, server_id):
        servers.erase(call.db, server_id)
        call.db.signals.add(Signal.ERASED)


def thaw_slice(call: Call, server_id: int, beyond: int) -> int | None:
    """Returns where to go on, or None when done. It stays frozen until then, so a kill skips no deal."""
    db, setup = call.db, setups.get(call.db, server_id)
    if setup is None or setup.removed_at is None:
        return None
    if live := deals.page(db, server_id, A_SLICE, beyond=beyond, states=LIVE):
        for deal in live:
            mishaps.escalate_once(call.db, call.now, deal, Ground.BOT_RETURNED)
        return live[-1].number
    setups.save(db, replace(setup, removed_at=None))
    jobs.cancel(db, _erasure(server_id, 0))
    prospects.hold_queued(db, server_id, rosters.INTERRUPTED)
    for campaign in campaigns.of_server(db, server_id):
        schedule_work(call, campaign)
    notices.tell_managers(call, setup, cards.returned(setup, any_live=beyond > 0))
    mishaps.try_again(db, server_id)
    return None


def _erasure(server_id: int, at: int) -> Job:
    return Job(job_kinds.ABSENCE, None, at, str(server_id))
