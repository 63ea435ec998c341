"""The tables of study rooms and leaderboards. Two are both a member's and a server's, and go with either."""

from storage.roles import Role

PERSONAL = {
    "room_choices": Role.EXPORTED,
    "stays": Role.OPERATIONAL,
    "board_entries": Role.EXPORTED,
    "board_strikes": Role.EXPORTED,
    "self_reported": Role.EXPORTED,
}
OF_A_SERVER = {"rooms", "board_entries", "board_strikes"}
