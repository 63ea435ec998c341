from pathlib import Path
from typing import Any

import yaml

from domain.refusal import Refusal


def read_yaml(path: Path) -> Any:
    """An operator's file. An empty one says nothing."""
    try:
        return yaml.safe_load(path.read_bytes()) or {}
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.reader.ReaderError as error:
        raise Refusal(f"{path} is not Unicode text at position {error.position}; save it as UTF-8.") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}: {getattr(error, 'problem', '')}" if mark else ""
        raise Refusal(f"{path} is not YAML{where}.") from None
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):  # PyYAML lets these through
        raise Refusal(f"{path} holds a date or a number that is none; put it in quotes.") from None
    except RecursionError:
        raise Refusal(f"{path} is nested too deeply.") from None
