"""The search index is built outside the migrations, and is not among these."""

from storage.roles import Role

PERSONAL = {"memories": Role.EXPORTED, "memory_counts": Role.OPERATIONAL, "memory_mentions": Role.EXPORTED}
