from storage.roles import Role

PERSONAL: dict[str, Role] = {}
OF_A_SERVER: set[str] = set()
