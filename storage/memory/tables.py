from storage.roles import Role

PERSONAL: dict[str, Role] = {}
