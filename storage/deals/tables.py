"""Deals belong to a server. A creator need not be a member: `erasure` says what goes when they ask."""

from storage.roles import Role

PERSONAL: dict[str, Role] = {}
OF_A_SERVER = {
    "deal_setups",
    "server_tokens",
    "campaigns",
    "deals",
    "deal_entries",
    "prospects",
    "deal_errands",
    "deal_delivered",
}
