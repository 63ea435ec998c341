"""The jobs of sources."""

from collections.abc import Callable

from bot.services.call import Call
from bot.services.flows import phone_use
from bot.services.senders import first_delivery, stopped_tracker
from storage.jobs import Job

HANDLERS: dict[str, Callable[[Call, Job], None]] = {
    first_delivery.CONFIRM_SOURCE: first_delivery.confirm,
    stopped_tracker.CHECK_TRACKER: stopped_tracker.check,
    phone_use.FOLLOW_OPEN_APP: phone_use.follow_open_app,
}
