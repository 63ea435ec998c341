"""`daykeeper forward`. Nothing that it imports may import discord.py."""

import asyncio
import contextlib
import sys
from collections.abc import Iterator

from bot.cli.exits import Failure, until_interrupted
from bot.clock import Clock
from bot.config import is_loopback
from bot.forwarder import display
from bot.forwarder.choices import NOT_CONNECTED, Choices, chosen_state
from bot.forwarder.errors import TokenRefused, Trouble
from bot.forwarder.http import new_session
from bot.forwarder.rounds import Forwarder
from bot.forwarder.sensors import read_sensors
from bot.forwarder.state import AlreadyForwarding, State, Store
from bot.logs import start_logging
from bot.setup.autostart import managers
from bot.setup.autostart.service import AutostartFailed, forwarder_service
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


def _connection(choices: Choices, store: Store) -> State:
    remembered = store.load()
    state = chosen_state(remembered, choices, Clock().now())
    if not (state.url and state.token):
        damaged = f"{store.path} is damaged. " if not remembered and store.path.exists() else ""
        raise Refusal(damaged + NOT_CONNECTED)
    return state


def _warned(state: State) -> State:
    if state.url.lower().startswith("http:") and not is_loopback(state.url):
        _tell(
            f"Warning: {state.url} has no TLS, so your token and window titles can be read on the way. "
            "Ask the operator for an https:// address, unless a VPN carries this connection."
        )
    return state


async def _connect(state: State, store: Store) -> Trouble | None:
    """Remembers the address and token, unless the bot refuses them: a typo must not replace good ones."""
    trouble = None
    async with new_session() as http:
        try:
            await Forwarder(http, state, store, Clock()).learn_rules()
        except Trouble as error:
            trouble = error
    store.save(state)
    return trouble


async def _send_once(state: State, store: Store) -> None:
    if (trouble := await _connect(state, store)) and not trouble.retry_seconds:
        raise trouble
    async with new_session() as http:
        forwarder = Forwarder(http, state, store, Clock())
        print(f"Sent {display.counted(await forwarder.round())} to {state.url}.{_left_out(forwarder)}")


async def _send_forever(state: State, store: Store) -> None:
    await _connect(state, store)
    _tell(f"Forwarding from {state.aw_url} to {state.url} once a minute.")
    async with new_session() as http:
        await Forwarder(http, state, store, Clock()).forever()


async def _preview(state: State, store: Store) -> None:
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
            print(display.line(item))
            count += 1
    if reading := read_sensors():
        print(display.reading_line(reading))
    _tell(f"{display.counted(count)} would be sent. Nothing was sent or saved.{_left_out(forwarder)}")


def _left_out(forwarder: Forwarder) -> str:
    return f" Left out as impossible or unreadable: {forwarder.unusable:,}." if forwarder.unusable else ""


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (AlreadyForwarding, AutostartFailed, TokenRefused, Trouble) as error:
        raise Failure(str(error)) from None
