"""A member's own categories, and bringing the past in line with them."""

import difflib
import math
from collections.abc import Iterable, Sequence

from bot.messages.focus import rules as messages
from bot.messages.model import Message
from bot.services import job_kinds
from bot.services.call import Call
from bot.services.focus import intake
from bot.services.focus.scoring import mark_stale
from domain.categories.classify import PRIVATE_LABEL, matches_label
from domain.categories.model import Category, Rule
from domain.focus.intervals import Use, largest_first
from domain.focus.judge import Judge
from domain.focus.privacy import redact, with_labels_hidden
from domain.refusal import Refusal
from domain.time import DAY, HOUR
from storage import jobs
from storage.focus import intervals, rules, spans
from storage.jobs import Job
from storage.session import Signal

MAX_RULES = 500
REVIEWED = 14 * DAY
MOST_COMPARED = 100
AT_ONCE = 6 * HOUR
_FROM_THE_NEWEST = 2**62
# Only a private rule reaches the days whose titles are gone, where it hides the name of the app.
_RESCORE, _SCRUB = "rescore", "scrub"


def add_rule(call: Call, pattern: str, category: Category) -> Message:
    return Message(_add(call, Rule(pattern, category), _recent(call)))


def add_for_label(call: Call, handle: str, category: Category) -> Message:
    recent = _recent(call)
    label = _label_of(handle, recent)
    if label is None:
        raise Refusal("You haven't used that lately. `/rule add` makes a rule for anything.")
    return Message(_add(call, Rule(label, category), recent))


def recent_names(call: Call) -> list[str]:
    """The apps and sites to offer as a pattern, the most used first."""
    return list(dict.fromkeys(use.label for use in _recent(call)))


def remove_rule(call: Call, pattern: str) -> Message:
    rule = _rule_for(call, pattern)
    if rule is None:
        raise Refusal(f'You have no rule for "{pattern}". `/rule list` shows them.')
    if rule.category is Category.PRIVATE and any(_mode(job) == _SCRUB for job in _passes(call)):
        raise Refusal("I'm still erasing what your private rules cover. Try again in a moment.")
    rules.remove(call.db, call.user_id, rule.pattern)
    _start_pass(call, _RESCORE)
    return messages.removed(rule)


def list_rules(call: Call, page: int) -> Message:
    own = rules.of_member(call.db, call.member.id)
    pages = max(1, math.ceil(len(own) / messages.PAGE))
    page = min(max(page, 0), pages - 1)
    return messages.listing(own[page * messages.PAGE :][: messages.PAGE], page, pages)


def own_rules(call: Call) -> tuple[Rule, ...]:
    return rules.of_member(call.db, call.user_id)


def review(call: Call) -> Message:
    return messages.review(_unknown(call, _recent(call))[:5])


def sort_unknown(call: Call, handle: str, category: Category) -> Message:
    recent = _recent(call)
    label = _label_of(handle, _unknown(call, recent))
    note = _add(call, Rule(label, category), recent) if label else "That one is sorted already."
    return messages.review(_unknown(call, recent)[:5], note)


def adopt(call: Call, arrived: Iterable[Rule]) -> None:
    """Imported rules. The member's present ones win, and the limit holds."""
    for rule in arrived:
        if (
            rule.pattern.strip("* ")
            and not _rule_for(call, rule.pattern)
            and len(own_rules(call)) < MAX_RULES
        ):
            _save(call, rule)


def scrub_past(call: Call) -> None:
    _start_pass(call, _SCRUB)


def apply_to_past(call: Call, job: Job) -> None:
    """Works backwards from the newest, a few hours in each unit."""
    mode, until = _mode(job), int(job.subject.partition(" ")[2])
    starts = [spans.last_start_before(call.db, call.user_id, until)]
    if mode == _SCRUB:
        starts.append(intervals.last_start_before(call.db, call.user_id, until))
    latest = max((start for start in starts if start is not None), default=None)
    if latest is None:
        if mode == _SCRUB:
            call.db.signals.add(Signal.ERASED)
        return
    since, judge = latest - AT_ONCE, call.judge()
    stored = spans.touching(call.db, call.user_id, since, latest)
    if mode == _SCRUB:
        intake.rewrite(call, judge, set(stored), redact(stored, judge))
        _hide_labels(call, judge, since, latest + 1)
    mark_stale(call, [(span.start, span.end + 1) for span in stored])
    jobs.schedule(call.db, Job(job.kind, call.user_id, call.now, f"{mode} {since}"))


def _add(call: Call, rule: Rule, recent: Sequence[Use]) -> str:
    _save(call, rule)
    table, largest = call.installation.table, recent[:MOST_COMPARED]
    covered = [use for use in largest if matches_label(rule.pattern, use.label, table)]
    names = {use.label.casefold(): use.label for use in largest}
    # A path or a wildcard is meant to differ from a name.
    is_name = not (covered or {"/", "*"} & set(rule.pattern))
    alike = difflib.get_close_matches(rule.pattern.casefold(), names, 1, 0.7) if is_name else []
    return messages.added(rule, covered, names[alike[0]] if alike else "")


def _save(call: Call, rule: Rule) -> None:
    if not rule.pattern.strip("* "):
        raise Refusal("A pattern needs some text: the name of an app, a site, or words from a title.")
    if old := _rule_for(call, rule.pattern):
        rules.remove(call.db, call.user_id, old.pattern)
    elif len(own_rules(call)) >= MAX_RULES:
        raise Refusal(f"You have {MAX_RULES} rules, which is the limit. `/rule remove` frees one.")
    rules.save(call.db, call.user_id, rule)
    _start_pass(call, _SCRUB if rule.category is Category.PRIVATE else _RESCORE)


def _label_of(handle: str, uses: Sequence[Use]) -> str | None:
    return next((use.label for use in uses if messages.handle_of(use.label) == handle), None)


def _rule_for(call: Call, pattern: str) -> Rule | None:
    own = rules.of_member(call.db, call.member.id)
    return next((rule for rule in own if rule.pattern.casefold() == pattern.casefold()), None)


def _start_pass(call: Call, mode: str) -> None:
    """A new pass covers all that an unfinished one of its kind had left."""
    for job in _passes(call):
        if _mode(job) == mode:
            jobs.cancel(call.db, job)
    if mode == _SCRUB:
        call.outlast_restores(spans.TITLES_ERASED, call.user_id)
    jobs.schedule(call.db, Job(job_kinds.APPLY_RULES, call.user_id, call.now, f"{mode} {_FROM_THE_NEWEST}"))


def _passes(call: Call) -> list[Job]:
    return jobs.of_kind(call.db, job_kinds.APPLY_RULES, call.user_id)


def _mode(job: Job) -> str:
    return job.subject.partition(" ")[0]


def _hide_labels(call: Call, judge: Judge, since: int, until: int) -> None:
    for interval in intervals.between(call.db, call.user_id, since, until):
        if (hidden := with_labels_hidden(interval, judge)) != interval:
            intervals.save(call.db, call.user_id, hidden)


def _recent(call: Call) -> list[Use]:
    """From the member's latest fortnight of data, whenever that was."""
    latest = intervals.last_start_before(call.db, call.member.id, _FROM_THE_NEWEST) or 0
    recent = intervals.uses_between(call.db, call.user_id, latest - REVIEWED, latest + 1)
    return largest_first(use for use in recent if use.label != PRIVATE_LABEL)


def _unknown(call: Call, recent: Sequence[Use]) -> list[Use]:
    unknown = [use for use in recent if not use.known][:MOST_COMPARED]
    # Rescoring follows a new rule by a moment, and until then its app still looks unknown.
    own, table = own_rules(call), call.installation.table
    return [use for use in unknown if not any(matches_label(rule.pattern, use.label, table) for rule in own)]
