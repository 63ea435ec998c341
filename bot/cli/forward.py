"""`daykeeper forward`. Nothing that it imports may import discord.py."""

import asyncio
import contextlib
import sys
from collections.abc import Iterator

from bot.cli.terminal import CommandFailed, until_interrupted
from bot.core.clock import Clock
from bot.core.config import is_loopback
from bot.core.logs import start_logging
from bot.forwarder import rounds
from bot.forwarder.http import TokenRefused, Trouble, new_session
from bot.forwarder.rounds import Forwarder
from bot.forwarder.sending import read_sensors
from bot.forwarder.state import NOT_CONNECTED, AlreadyForwarding, Choices, ForwarderState, Store, chosen_state
from bot.setup.autostart import managers
from bot.setup.autostart.managers import AutostartFailed, forwarder_service
from domain.refusal import Refusal


def forward(choices: Choices, store: Store, *, once: bool) -> None:
    _connection(choices, store)  # bad options are refused before the lock's folder is made
    with _explained(), store.locked():
        state = _warned(_connection(choices, store))
        start_logging("INFO")
        if once:
            asyncio.run(_send_once(state, store))
            return
        with until_interrupted():
            asyncio.run(_send_forever(state, store))


def dry_run(choices: Choices, store: Store) -> None:
    with _explained():
        asyncio.run(_preview(_warned(chosen_state(store.load(), choices, Clock().now())), store))


def install(choices: Choices, store: Store) -> None:
    _connection(choices, store)
    with _explained():
        with store.locked():
            if trouble := asyncio.run(_connect(_warned(_connection(choices, store)), store)):
                _tell(f"{trouble} The forwarder will keep trying.")
        print(managers.install(forwarder_service(store.folder)))


def uninstall(store: Store) -> None:
    with _explained():
        print(managers.uninstall(forwarder_service(store.folder)))
    if store.path.exists():
        print(f"Its address, token and place stay in {store.path}; delete that file to forget them.")


def _connection(choices: Choices, store: Store) -> ForwarderState:
    remembered = store.load()
    state = chosen_state(remembered, choices, Clock().now())
    if not (state.url and state.token):
        damaged = f"{store.path} is damaged. " if not remembered and store.path.exists() else ""
        raise Refusal(damaged + NOT_CONNECTED)
    return state


def _warned(state: ForwarderState) -> ForwarderState:
    if state.url.lower().startswith("http:") and not is_loopback(state.url):
        _tell(
            f"Warning: {state.url} has no TLS, so your token and window titles can be read on the way. "
            "Ask the operator for an https:// address, unless a VPN carries this connection."
        )
    return state


async def _connect(state: ForwarderState, store: Store) -> Trouble | None:
    """Remembers the address and token, unless the bot refuses them: a typo must not replace good ones."""
    trouble = None
    async with new_session() as http:
        try:
            await Forwarder(http, state, store, Clock()).learn_rules()
        except Trouble as error:
            trouble = error
    store.save(state)
    return trouble


async def _send_once(state: ForwarderState, store: Store) -> None:
    if (trouble := await _connect(state, store)) and not trouble.retry_seconds:
        raise trouble
    async with new_session() as http:
        forwarder = Forwarder(http, state, store, Clock())
        print(f"Sent {rounds.counted(await forwarder.round())} to {state.url}.{_left_out(forwarder)}")


async def _send_forever(state: ForwarderState, store: Store) -> None:
    await _connect(state, store)
    _tell(f"Forwarding from {state.aw_url} to {state.url} once a minute.")
    async with new_session() as http:
        await Forwarder(http, state, store, Clock()).forever()


async def _preview(state: ForwarderState, store: Store) -> None:
    async with new_session() as http:
        forwarder = Forwarder(http, state, store, Clock())
        try:
            if state.url and state.token:
                await forwarder.learn_rules()
        except Trouble as trouble:
            _tell(f"{trouble} Your rules are as last seen." if state.rules is not None else str(trouble))
        if state.rules is None:
            _tell("Your own rules are not known, so this hides only what is private by default.")
        count = 0
        async for item in forwarder.preview():
            print(rounds.line(item))
            count += 1
    if reading := read_sensors():
        print(rounds.reading_line(reading))
    _tell(f"{rounds.counted(count)} would be sent. Nothing was sent or saved.{_left_out(forwarder)}")


def _left_out(forwarder: Forwarder) -> str:
    return f" Left out as impossible or unreadable: {forwarder.unusable:,}." if forwarder.unusable else ""


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (AlreadyForwarding, AutostartFailed, TokenRefused, Trouble) as error:
        raise CommandFailed(str(error)) from None
