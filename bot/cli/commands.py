"""The command line. Each command imports what it needs late, so that the small ones start fast."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import data_commands, first_hour

app = typer.Typer(
    help="A self-hosted Discord companion that scores your day and saves before it answers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def run() -> None:
    """Run the bot and its webhook server."""
    from bot.cli.run import run_bot

    run_bot()


@app.command(hidden=True)
def auto() -> None:
    """What `make run` does: the bot where a token is set, else the playground."""
    from bot.config import load_settings

    if load_settings().token:
        print("DISCORD_TOKEN is set, so this is `daykeeper run`.", flush=True)
        run()
    else:
        print("No DISCORD_TOKEN is set, so this is `daykeeper playground`.", flush=True)
        playground()


@app.command()
def playground(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The page's port; a busy one is avoided.")
    ] = 8485,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Try the real bot in your browser, against a local stand-in for Discord."""
    from bot.cli.run import run_playground

    run_playground(port, browser)


@app.command()
def demo() -> None:
    """Watch the real bot live through a day, a chat and a kill, in the terminal."""
    from bot.cli.run import run_demo

    run_demo()


@app.command()
def score(
    file: Annotated[Path, typer.Argument(help="An ActivityWatch export or a spans file.")],
    timezone: Annotated[
        str | None, typer.Option(help="The zone of the days. Default: this computer's.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Score a file without Discord or a database."""
    from bot.cli.score import score_file

    score_file(file, timezone, as_json)


first_hour.register(app)
data_commands.register(app)
