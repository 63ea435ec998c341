"""Asks SQLite how it would run a statement."""

import re

# These stay a few rows long, however many members there are.
SMALL = {"sqlite_master", "migrations", "tombstones"}
_QUERY = re.compile(r"\s*(SELECT|INSERT|UPDATE|DELETE|WITH)\b")
# Reading a whole index is a scan too, and so is building one for the occasion.
_SCAN = re.compile(r"SCAN (?!CONSTANT ROW|\(subquery|\d+ CONSTANT)(\w+)|SEARCH (\w+)(?:$| USING AUTOMATIC)")


def scans(connection, statements):
    """The step that scans, by statement. `statements` has each one's parameters."""
    found = {}
    for sql, parameters in statements.items():
        if _QUERY.match(sql):
            steps = [row[3] for row in connection.execute(f"EXPLAIN QUERY PLAN {sql}", parameters)]
            made_here = {step.split()[1] for step in steps if step.startswith(("CO-ROUTINE", "MATERIALIZE"))}
            for step in steps:
                scan = _SCAN.match(step)
                if scan and (scan[1] or scan[2]) not in SMALL | made_here and "VIRTUAL TABLE" not in step:
                    found[" ".join(sql.split())] = step
    return found


def cascades(connection):
    """For each foreign key, the search that deleting its parent sets off."""
    keys = connection.execute(
        """SELECT tables.name, GROUP_CONCAT(keys."from" || ' = ?', ' AND ')
        FROM sqlite_master AS tables, pragma_foreign_key_list(tables.name) AS keys
        WHERE tables.type = 'table' GROUP BY tables.name, keys.id"""
    )
    return {f"SELECT 1 FROM {table} WHERE {match}": [1] * match.count("?") for table, match in keys}
