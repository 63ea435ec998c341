"""What tables there are. Each database says so in its own way."""

from storage.session import Session

_OURS = "table_schema = current_schema()"


def tables(db: Session) -> set[str]:
    sql = (
        f"SELECT table_name FROM information_schema.tables WHERE {_OURS} AND table_type = 'BASE TABLE'"
        if db.on_postgres
        else "SELECT name FROM sqlite_master WHERE type = 'table'"
    )
    return {name for (name,) in db.rows(sql)}


def columns(db: Session, table: str) -> dict[str, str]:
    """Each one's type in capitals, in the table's order."""
    sql = (
        f"""SELECT column_name, data_type FROM information_schema.columns
        WHERE {_OURS} AND table_name = ? ORDER BY ordinal_position"""
        if db.on_postgres
        else "SELECT name, type FROM pragma_table_info(?)"
    )
    return {name: kind.upper() for name, kind in db.rows(sql, table)}
