"""A member's import takes no deals. They belong to a server, whose import is in `adopting`."""

from collections.abc import Callable
from typing import Any

from bot.services.call import Call

STEPS: dict[str, Callable[[Call, Any], None]] = {}
