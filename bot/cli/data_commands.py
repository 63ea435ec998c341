"""The commands for the database and members' data. As in `main`, each imports what it needs late."""

from pathlib import Path
from typing import Annotated

import typer

User = Annotated[int | None, typer.Option(min=1, max=2**63 - 1, metavar="ID", help="A member's Discord id.")]
Server = Annotated[
    int | None, typer.Option(min=1, max=2**63 - 1, metavar="ID", help="A server's Discord id.")
]
Everyone = Annotated[bool, typer.Option("--all", help="Every member and every server.")]
Mend = Annotated[
    bool, typer.Option("--mend", help="Replace characters that PostgreSQL cannot hold by U+FFFD.")
]


def backup(
    to: Annotated[Path | None, typer.Option(help="A file, instead of the backups folder.")] = None,
) -> None:
    """Take a verified backup. The bot may be running."""
    from bot.cli import maintenance

    maintenance.back_up(to)


def backups() -> None:
    """List the backups, newest first."""
    from bot.cli import maintenance

    maintenance.list_backups()


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or its name in the backups folder.")],
    mend: Mend = False,
) -> None:
    """Put a backup in the database's place, after saving the present one. The bot must be stopped."""
    from bot.cli import maintenance

    maintenance.restore_from(file, mend=mend)


def move_to_postgres(mend: Mend = False) -> None:
    """Copy and verify everything into the empty DAYKEEPER_DATABASE_URL. The bot must be stopped."""
    from bot.cli import maintenance

    maintenance.move_to_postgres(mend=mend)


def after_restore() -> None:
    """After PostgreSQL's own tools restored the database: erase again, and send nothing twice."""
    from bot.cli import maintenance

    maintenance.after_restore()


def check() -> None:
    """Check the whole database, and exit 0 only if it is sound. The bot may be running."""
    from bot.cli import maintenance

    maintenance.check()


def encrypt() -> None:
    """Encrypt the database and its backups with DAYKEEPER_DATABASE_KEY. The bot must be stopped."""
    from bot.cli import maintenance

    maintenance.convert_folder(encrypt=True)


def decrypt() -> None:
    """Make the database and its backups plain again. The bot must be stopped."""
    from bot.cli import maintenance

    maintenance.convert_folder(encrypt=False)


def export(
    to: Annotated[Path, typer.Option(help="The ZIP to write.")],
    user: User = None,
    server: Server = None,
    everyone: Everyone = False,
) -> None:
    """Write a member's or a server's data to a ZIP. The bot may be running."""
    from bot.cli import transfer

    _one_of(user, server, everyone)
    transfer.export(user, to, server)


def import_(
    file: Annotated[Path, typer.Argument(help="A file, folder or ZIP; its format is told by its content.")],
    user: User = None,
    server: Server = None,
    everyone: Everyone = False,
    timezone: Annotated[str | None, typer.Option(help="Opts in a user who has not run /start.")] = None,
) -> None:
    """Add a file to a member's or a server's data, and return when it is applied. The bot may be running."""
    from bot.cli import transfer

    _one_of(user, server, everyone)
    transfer.import_file(file, user, timezone, server)


def _one_of(user: int | None, server: int | None, everyone: bool) -> None:
    if sum(map(bool, (user, server, everyone))) != 1:
        raise typer.BadParameter("give either --user ID, --server ID or --all")


def register(app: typer.Typer) -> None:
    for_postgres = move_to_postgres, after_restore
    for command in (backup, backups, restore, check, encrypt, decrypt, export, import_, *for_postgres):
        app.command(command.__name__.rstrip("_").replace("_", "-"), rich_help_panel="Data")(command)
