"""Sources need no tables beyond `sources` and `spans`."""

from storage.roles import Role

PERSONAL: dict[str, Role] = {}
OF_A_SERVER: set[str] = set()
