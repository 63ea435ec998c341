from collections.abc import Callable

from bot.services.call import Call
from storage.jobs import Job

HANDLERS: dict[str, Callable[[Call, Job], None]] = {}
