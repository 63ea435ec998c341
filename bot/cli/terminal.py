"""How a command asks, shows progress and ends."""

import contextlib
import getpass
import signal
import sys
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import Progress

# -- How a command ends.


class CommandFailed(Exception):
    """Ends a command with its text on standard error and exit code 1. A `Refusal` ends it with 2."""


@contextlib.contextmanager
def until_interrupted() -> Iterator[None]:
    """Ctrl-C and SIGTERM both end it quietly."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a script's background job inherits it ignored
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with contextlib.suppress(KeyboardInterrupt):
        yield


@contextlib.contextmanager
def progress_shown() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal, and a line for each stage elsewhere. Both go to standard error."""
    console, last = Console(stderr=True), ""
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1)

        def show(stage: str, done: float) -> None:
            nonlocal last
            bar.update(task, description=stage, completed=done)
            if stage != last and not console.is_terminal:
                console.print(f"{stage}…", markup=False)
            last = stage

        yield show


# -- Questions that a person or a pipe can answer. The end of input is the same as an empty answer.


def ask_secret(question: str) -> str:
    if not sys.stdin.isatty():
        return _read(f"{question}: ")
    try:
        return getpass.getpass(f"{question} (it stays hidden): ").strip()
    except EOFError:
        print()
        return ""


def agrees(question: str) -> bool:
    while (answer := _read(f"{question} [y/N] ").lower()) not in ("y", "yes", "n", "no", ""):
        print("Please answer y or n.")
    return answer.startswith("y")


def _read(prompt: str) -> str:
    print(prompt, end="", flush=True)
    line = sys.stdin.buffer.readline().decode("utf-8-sig", "replace")  # PowerShell pipes a byte-order mark
    if not (line and sys.stdin.isatty()):
        print()
    return line.strip()
