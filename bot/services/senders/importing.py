"""Sources import nothing: what they sent comes with the spans, and their secrets stay behind."""

from collections.abc import Callable
from typing import Any

from bot.services.call import Call

STEPS: dict[str, Callable[[Call, Any], None]] = {}
