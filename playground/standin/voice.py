"""Who is in which voice channel. No sound is carried."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from playground.standin import payloads
from playground.standin.gateway import Intent
from playground.standin.model import User

if TYPE_CHECKING:
    from playground.standin.places import Channel, Server


@dataclass(eq=False)
class VoiceState:
    user: User
    server: Server
    channel: Channel | None
    deaf: bool = False
    session_id: str = field(default_factory=lambda: secrets.token_hex(16))

    def announce(self) -> None:
        """A state without a channel is how Discord tells of a leave."""
        server = self.server
        if self.channel:
            server.voice[self.user] = self
        else:
            del server.voice[self.user]
        event = payloads.voice_state(self) | payloads.voice_state_context(self)
        server.world.gateway.dispatch("VOICE_STATE_UPDATE", event, Intent.voice_states, server.id)
        server.world.tell_watchers("voice", self)

    def end(self) -> None:
        self.channel = None
        self.announce()
