"""PostgreSQL, behind the interface in `storage.engine`. Start at `engine`."""
