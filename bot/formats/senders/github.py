"""GitHub's webhook deliveries."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qs

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from bot.formats.documents import Flag, Lenient, Text, checked, parse_json
from bot.formats.timestamps import Timestamp
from domain.focus.spans import Kind
from domain.time import SECOND

PING = "ping"
_READ = (PING, "push", "pull_request", "workflow_run")
# A run that was cancelled or skipped says nothing about the code.
_CONCLUSIONS = {
    "success": Kind.CHECKS_PASSED,
    **dict.fromkeys(("failure", "timed_out", "startup_failure"), Kind.CHECKS_FAILED),
}


def _or_none(value: object, read: ValidatorFunctionWrapHandler) -> Any:
    """The work counts without its time."""
    try:
        return read(value)
    except ValueError:
        return None


_When = Annotated[Timestamp | None, WrapValidator(_or_none)]


class _Account(Lenient):
    login: Text = ""


class _Repository(Lenient):
    full_name: Text = ""
    pushed_at: _When = None
    owner: _Account = Field(default_factory=_Account)


class _PullRequest(Lenient):
    id: Text = ""
    merged: Flag = False
    created_at: _When = None
    merged_at: _When = None


class _Run(Lenient):
    id: Text = ""
    run_attempt: Text = ""
    conclusion: Text = ""
    updated_at: _When = None


class _Payload(Lenient):
    action: Text = ""
    ref: Text = ""
    before: Text = ""
    after: Text = ""
    deleted: Flag = False
    sender: _Account = Field(default_factory=_Account)
    repository: _Repository = Field(default_factory=_Repository)
    pull_request: _PullRequest = Field(default_factory=_PullRequest)
    workflow_run: _Run = Field(default_factory=_Run)


@dataclass(frozen=True)
class GitHubEvent:
    name: str
    work: Kind | None = None
    sender: str = ""
    repository: str = ""
    owner: str = ""
    identity: str = ""  # the same for the same work, whichever webhook or delivery brings it
    at: int | None = None


def read_github(body: bytes, name: str) -> GitHubEvent:
    """The body of an event that does not concern us is not even parsed."""
    if name not in _READ:
        return GitHubEvent(name)
    if body.startswith(b"payload="):  # the form content type
        body = parse_qs(body.decode(errors="replace")).get("payload", [""])[0].encode()
    given = checked(_Payload, parse_json(body), context="UTC")
    repository, work = given.repository, _work(name, given)
    identity, at = _which_and_when(work, given)
    return GitHubEvent(
        *(name, work, given.sender.login[:100], repository.full_name[:200], repository.owner.login),
        identity=identity and f"{work} {repository.full_name} {identity}",
        at=None if at is None else round(at * SECOND),
    )


def _work(name: str, given: _Payload) -> Kind | None:
    match name, given.action:
        # The deletion of a branch, as after each merge, also comes as a push.
        case "push", _ if not (given.deleted and given.ref.startswith("refs/heads/")):
            return Kind.PUSH
        case "pull_request", "opened":
            return Kind.PULL_OPENED
        case "pull_request", "closed" if given.pull_request.merged:
            return Kind.PULL_MERGED
        case "workflow_run", "completed":
            return _CONCLUSIONS.get(given.workflow_run.conclusion)
    return None


def _which_and_when(work: Kind | None, given: _Payload) -> tuple[str, float | None]:
    pull, run = given.pull_request, given.workflow_run
    match work:
        case Kind.PUSH:
            return given.after and f"{given.ref} {given.before} {given.after}", given.repository.pushed_at
        case Kind.PULL_OPENED:
            return pull.id, pull.created_at
        case Kind.PULL_MERGED:
            return pull.id, pull.merged_at
    return run.id and f"{run.id} {run.run_attempt}", run.updated_at
