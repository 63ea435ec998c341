"""`daykeeper forward`. It runs all day on members' computers, so nothing here may import discord.py."""

import asyncio
import contextlib
import json
from collections.abc import Iterator

from bot.cli.terminal import CommandFailed, printable, until_interrupted, warn
from bot.core.clock import Clock
from bot.core.config import is_loopback
from bot.core.logs import start_logging
from bot.core.words import counted
from bot.forwarder.http import RetryLater, TokenRefused, new_session
from bot.forwarder.rounds import Forwarder, local_time
from bot.forwarder.sending import event_data, read_sensors
from bot.forwarder.state import (
    AlreadyForwarding,
    ForwarderState,
    ForwarderStateFile,
    ForwardOptions,
    apply_options,
)
from bot.setup.autostart import managers
from domain.refusal import Refusal
from domain.time import SECOND

_NOT_CONNECTED = (
    "The forwarder needs the bot's address and a token. In Discord, run `/source add` with the kind "
    "`activitywatch`, and paste the `daykeeper forward --url … --token …` line that it shows."
)


def forward(options: ForwardOptions, state_file: ForwarderStateFile, *, once: bool) -> None:
    with _as_command_failure(), _locked_state(options, state_file) as state:
        start_logging("INFO")
        if once:
            asyncio.run(_send_once(state, state_file))
        else:
            with until_interrupted():
                asyncio.run(_send_forever(state, state_file))


def dry_run(options: ForwardOptions, state_file: ForwarderStateFile) -> None:
    state = apply_options(state_file.load(), options, Clock().now())
    _warn_without_tls(state.url)
    with _as_command_failure():
        asyncio.run(_preview(state, state_file))


def install(options: ForwardOptions, state_file: ForwarderStateFile) -> None:
    with _as_command_failure():
        with _locked_state(options, state_file) as state:
            if failure := asyncio.run(_verify_and_save(state, state_file)):
                warn(f"{failure} The forwarder will keep trying.")
        print(managers.install(managers.forwarder_service(state_file.folder)))


def uninstall(state_file: ForwarderStateFile) -> None:
    with _as_command_failure():
        print(managers.uninstall(managers.forwarder_service(state_file.folder)))
    if state_file.path.exists():
        print(f"Its address, token and place stay in {state_file.path}; delete that file to forget them.")


@contextlib.contextmanager
def _as_command_failure() -> Iterator[None]:
    try:
        yield
    except (AlreadyForwarding, managers.AutostartFailed, TokenRefused, RetryLater) as error:
        raise CommandFailed(str(error)) from None


@contextlib.contextmanager
def _locked_state(options: ForwardOptions, state_file: ForwarderStateFile) -> Iterator[ForwarderState]:
    _connected_state(options, state_file)  # bad options are refused before the lock's folder is made
    with state_file.locked():
        state = _connected_state(options, state_file)
        _warn_without_tls(state.url)
        yield state


def _connected_state(options: ForwardOptions, state_file: ForwarderStateFile) -> ForwarderState:
    """The saved state with the options applied. Refuses unless it has an address and a token."""
    saved = state_file.load()
    state = apply_options(saved, options, Clock().now())
    if not (state.url and state.token):
        damaged = f"{state_file.path} is damaged. " if not saved and state_file.path.exists() else ""
        raise Refusal(damaged + _NOT_CONNECTED)
    return state


def _warn_without_tls(url: str) -> None:
    if url.lower().startswith("http:") and not is_loopback(url):
        warn(
            f"Warning: {url} has no TLS, so your token and window titles can be read on the way. "
            "Ask the operator for an https:// address, unless a VPN carries this connection."
        )


async def _verify_and_save(state: ForwarderState, state_file: ForwarderStateFile) -> RetryLater | None:
    """Saves the address and token, unless the bot refuses them: a typo must not replace good ones."""
    failure = None
    async with new_session() as http:
        try:
            await Forwarder(http, state, state_file, Clock()).fetch_rules()
        except RetryLater as error:
            failure = error
    state_file.save(state)
    return failure


async def _send_once(state: ForwarderState, state_file: ForwarderStateFile) -> None:
    if (failure := await _verify_and_save(state, state_file)) and not failure.retry_seconds:
        raise failure
    async with new_session() as http:
        forwarder = Forwarder(http, state, state_file, Clock())
        print(f"Sent {counted(await forwarder.run_round(), 'event')} to {state.url}.{_left_out(forwarder)}")


async def _send_forever(state: ForwarderState, state_file: ForwarderStateFile) -> None:
    await _verify_and_save(state, state_file)
    warn(f"Forwarding from {state.aw_url} to {state.url} once a minute.")
    async with new_session() as http:
        await Forwarder(http, state, state_file, Clock()).run_forever()


async def _preview(state: ForwarderState, state_file: ForwarderStateFile) -> None:
    async with new_session() as http:
        forwarder = Forwarder(http, state, state_file, Clock())
        try:
            if state.url and state.token:
                await forwarder.fetch_rules()
        except RetryLater as failure:
            warn(f"{failure} Your rules are as last seen." if state.rules is not None else failure)
        if state.rules is None:
            warn("Your own rules are not known, so this hides only what is private by default.")
        count = 0
        async for span, bucket in forwarder.preview():
            when = f"{local_time(span.start):%Y-%m-%d %H:%M:%S} {(span.end - span.start) / SECOND:7.0f} s"
            print(
                printable(
                    f"{when}  {bucket.name}  {json.dumps(event_data(span.content), ensure_ascii=False)}"
                )
            )
            count += 1
    if reading := read_sensors():
        print(f"Battery and temperatures  {json.dumps(reading)}")
    warn(f"{counted(count, 'event')} would be sent. Nothing was sent or saved.{_left_out(forwarder)}")


def _left_out(forwarder: Forwarder) -> str:
    return f" Left out as impossible or unreadable: {forwarder.unusable:,}." if forwarder.unusable else ""
