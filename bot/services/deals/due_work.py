"""The jobs of deals. They belong to no member."""

from collections.abc import Callable

from bot.services.call import Call
from bot.services.deals import absence, campaign_work, job_kinds, timers
from storage.jobs import Job

HANDLERS: dict[str, Callable[[Call, Job], None]] = {
    job_kinds.SILENCE: timers.when_due,
    job_kinds.CAMPAIGN: campaign_work.do_slice,
    job_kinds.ABSENCE: absence.erase_when_due,
}
