import re

# A worker whose bot is killed while starting it finds its orders cut short, or their locks gone.
_ORPHANED_WORKER = re.compile(
    r"Traceback .*\n(?: .*\n)*? .*pickle\.load\(from_parent\)\n(?: .*\n)*"
    r"(?:EOFError|FileNotFoundError|_pickle\.UnpicklingError)"
)


def has_a_stack(output):
    """The bot's log shows the frames of an error without Python's heading."""
    output = _ORPHANED_WORKER.sub("", output)
    return "Traceback" in output or '\n  File "' in output
