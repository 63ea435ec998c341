"""GitHub's webhook deliveries."""

from dataclasses import dataclass
from urllib.parse import parse_qs

from pydantic import Field

from bot.formats.documents import Flag, Lenient, Text, checked, parse_json
from domain.focus.spans import Kind

PING = "ping"
_READ = (PING, "push", "pull_request", "workflow_run")
# A run that was cancelled or skipped says nothing about the code.
_CONCLUSIONS = {
    "success": Kind.CHECKS_PASSED,
    **dict.fromkeys(("failure", "timed_out", "startup_failure"), Kind.CHECKS_FAILED),
}


class _Account(Lenient):
    login: Text = ""


class _Repository(Lenient):
    full_name: Text = ""
    owner: _Account = Field(default_factory=_Account)


class _PullRequest(Lenient):
    merged: Flag = False


class _Run(Lenient):
    conclusion: Text = ""


class _Payload(Lenient):
    action: Text = ""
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


def read_github(body: bytes, name: str) -> GitHubEvent:
    """The body of an event that does not concern us is not even parsed."""
    if name not in _READ:
        return GitHubEvent(name)
    if body.startswith(b"payload="):  # the form content type
        body = parse_qs(body.decode(errors="replace")).get("payload", [""])[0].encode()
    given = checked(_Payload, parse_json(body))
    repository = given.repository
    return GitHubEvent(
        name, _work(name, given), given.sender.login[:100], repository.full_name[:200], repository.owner.login
    )


def _work(name: str, given: _Payload) -> Kind | None:
    match name, given.action:
        case "push", _:
            return Kind.PUSH
        case "pull_request", "opened":
            return Kind.PULL_OPENED
        case "pull_request", "closed" if given.pull_request.merged:
            return Kind.PULL_MERGED
        case "workflow_run", "completed":
            return _CONCLUSIONS.get(given.workflow_run.conclusion)
    return None
