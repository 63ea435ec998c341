"""A member's own categories, and bringing the past in line with them."""

import difflib
import hashlib
import math
from collections.abc import Iterable, Sequence

from bot.core import hooks, words
from bot.core.context import Context
from bot.core.messages import Button, Message, Style
from bot.focus import intake
from bot.focus.days import judge_for
from bot.focus.scoring import mark_stale
from domain.focus.categories import Category, Rule
from domain.focus.intervals import Use, largest_first
from domain.focus.privacy import redact, with_labels_hidden
from domain.focus.rules import PRIVATE_LABEL, Judge, matches_label
from domain.refusal import Refusal
from domain.text import shortened
from domain.time import DAY, HOUR
from storage import jobs
from storage.focus import intervals, rules, spans
from storage.jobs import Job
from storage.session import Signal

MAX_RULES = 500
REVIEWED = 14 * DAY
MAX_COMPARED = 100
AT_ONCE = 6 * HOUR
_FROM_THE_NEWEST = 2**62
# Only a private rule reaches the days whose titles are gone, where it hides the name of the app.
_RESCORE, _SCRUB = "rescore", "scrub"


PAGE = 20
_STYLES = {Category.PRODUCTIVE: Style.GOOD, Category.DISTRACTING: Style.DANGER}

APPLY_RULES = "apply_rules"


def add_rule(ctx: Context, pattern: str, category: Category) -> Message:
    return Message(_add(ctx, Rule(pattern, category), _recent(ctx)))


def add_for_label(ctx: Context, handle: str, category: Category) -> Message:
    recent = _recent(ctx)
    label = _label_of(handle, recent)
    if label is None:
        raise Refusal("You haven't used that lately. `/rule add` makes a rule for anything.")
    return Message(_add(ctx, Rule(label, category), recent))


def recent_names(ctx: Context) -> list[str]:
    """The apps and sites to offer as a pattern, the most used first."""
    return list(dict.fromkeys(use.label for use in _recent(ctx)))


def remove_rule(ctx: Context, pattern: str) -> Message:
    rule = _rule_for(ctx, pattern)
    if rule is None:
        raise Refusal(f'You have no rule for "{pattern}". `/rule list` shows them.')
    if rule.category is Category.PRIVATE and any(_mode(job) == _SCRUB for job in _passes(ctx)):
        raise Refusal("I'm still erasing what your private rules cover. Try again in a moment.")
    rules.remove(ctx.db, ctx.user_id, rule.pattern)
    _start_pass(ctx, _RESCORE)
    return removed(rule)


def list_rules(ctx: Context, page: int) -> Message:
    own = rules.of_member(ctx.db, ctx.member.id)
    pages = max(1, math.ceil(len(own) / PAGE))
    page = min(max(page, 0), pages - 1)
    return listing(own[page * PAGE :][:PAGE], page, pages)


def own_rules(ctx: Context) -> tuple[Rule, ...]:
    return rules.of_member(ctx.db, ctx.user_id)


def review(ctx: Context) -> Message:
    return _review_message(_unknown(ctx, _recent(ctx))[:5])


def sort_unknown(ctx: Context, handle: str, category: Category) -> Message:
    recent = _recent(ctx)
    label = _label_of(handle, _unknown(ctx, recent))
    note = _add(ctx, Rule(label, category), recent) if label else "That one is sorted already."
    return _review_message(_unknown(ctx, recent)[:5], note)


def adopt(ctx: Context, arrived: Iterable[Rule]) -> None:
    """Imported rules. The member's present ones win, and the limit holds."""
    for rule in arrived:
        if rule.pattern.strip("* ") and not _rule_for(ctx, rule.pattern) and len(own_rules(ctx)) < MAX_RULES:
            _save(ctx, rule)


def scrub_past(ctx: Context) -> None:
    _start_pass(ctx, _SCRUB)


@hooks.job(APPLY_RULES)
def apply_to_past(ctx: Context, job: Job) -> None:
    """Works backwards from the newest, a few hours in each unit."""
    mode, until = _mode(job), int(job.subject.partition(" ")[2])
    starts = [spans.last_start_before(ctx.db, ctx.user_id, until)]
    if mode == _SCRUB:
        starts.append(intervals.last_start_before(ctx.db, ctx.user_id, until))
    latest = max((start for start in starts if start is not None), default=None)
    if latest is None:
        if mode == _SCRUB:
            ctx.db.signals.add(Signal.ERASED)
        return
    since, judge = latest - AT_ONCE, judge_for(ctx)
    stored = spans.touching(ctx.db, ctx.user_id, since, latest)
    if mode == _SCRUB:
        intake.rewrite(ctx, judge, set(stored), redact(stored, judge))
        _hide_labels(ctx, judge, since, latest + 1)
    mark_stale(ctx, [(span.start, span.end + 1) for span in stored])
    jobs.schedule(ctx.db, Job(job.kind, ctx.user_id, ctx.now, f"{mode} {since}"))


def _add(ctx: Context, rule: Rule, recent: Sequence[Use]) -> str:
    _save(ctx, rule)
    table, largest = ctx.installation.table, recent[:MAX_COMPARED]
    covered = [use for use in largest if matches_label(rule.pattern, use.label, table)]
    names = {use.label.casefold(): use.label for use in largest}
    # A path or a wildcard is meant to differ from a name.
    is_name = not (covered or {"/", "*"} & set(rule.pattern))
    alike = difflib.get_close_matches(rule.pattern.casefold(), names, 1, 0.7) if is_name else []
    return added(rule, covered, names[alike[0]] if alike else "")


def _save(ctx: Context, rule: Rule) -> None:
    if not rule.pattern.strip("* "):
        raise Refusal("A pattern needs some text: the name of an app, a site, or words from a title.")
    if old := _rule_for(ctx, rule.pattern):
        rules.remove(ctx.db, ctx.user_id, old.pattern)
    elif len(own_rules(ctx)) >= MAX_RULES:
        raise Refusal(f"You have {MAX_RULES} rules, which is the limit. `/rule remove` frees one.")
    rules.save(ctx.db, ctx.user_id, rule)
    _start_pass(ctx, _SCRUB if rule.category is Category.PRIVATE else _RESCORE)


def _label_of(handle: str, uses: Sequence[Use]) -> str | None:
    return next((use.label for use in uses if handle_of(use.label) == handle), None)


def _rule_for(ctx: Context, pattern: str) -> Rule | None:
    own = rules.of_member(ctx.db, ctx.member.id)
    return next((rule for rule in own if rule.pattern.casefold() == pattern.casefold()), None)


def _start_pass(ctx: Context, mode: str) -> None:
    """A new pass covers all that an unfinished one of its kind had left."""
    for job in _passes(ctx):
        if _mode(job) == mode:
            jobs.cancel(ctx.db, job)
    if mode == _SCRUB:
        ctx.record_tombstone(spans.TITLES_ERASED, ctx.user_id)
    jobs.schedule(ctx.db, Job(APPLY_RULES, ctx.user_id, ctx.now, f"{mode} {_FROM_THE_NEWEST}"))


def _passes(ctx: Context) -> list[Job]:
    return jobs.of_kind(ctx.db, APPLY_RULES, ctx.user_id)


def _mode(job: Job) -> str:
    return job.subject.partition(" ")[0]


def _hide_labels(ctx: Context, judge: Judge, since: int, until: int) -> None:
    for interval in intervals.between(ctx.db, ctx.user_id, since, until):
        if (hidden := with_labels_hidden(interval, judge)) != interval:
            intervals.save(ctx.db, ctx.user_id, hidden)


def _recent(ctx: Context) -> list[Use]:
    """From the member's latest fortnight of data, whenever that was."""
    latest = intervals.last_start_before(ctx.db, ctx.member.id, _FROM_THE_NEWEST) or 0
    recent = intervals.uses_between(ctx.db, ctx.user_id, latest - REVIEWED, latest + 1)
    return largest_first(use for use in recent if use.label != PRIVATE_LABEL)


def _unknown(ctx: Context, recent: Sequence[Use]) -> list[Use]:
    unknown = [use for use in recent if not use.known][:MAX_COMPARED]
    # Rescoring follows a new rule by a moment, and until then its app still looks unknown.
    own, table = own_rules(ctx), ctx.installation.table
    return [use for use in unknown if not any(matches_label(rule.pattern, use.label, table) for rule in own)]


def handle_of(label: str) -> str:
    """A button's id holds 100 characters, and a label may be longer."""
    return hashlib.sha256(label.encode()).hexdigest()[:16]


def added(rule: Rule, covered: Sequence[Use], alike: str = "") -> str:
    """`covered` is the recent time that it names, and `alike` a name that may have been meant instead."""
    pattern = f"**{words.plain(rule.pattern)}**"
    if rule.category is Category.PRIVATE:
        return (
            f"{pattern} is private: it counts as neutral, and I'm erasing its titles and "
            "addresses, past ones too."
        )
    moved = sum(use.time for use in covered if use.category is not rule.category)
    if moved:
        effect = f"That changes {words.duration(moved)} of your last two weeks, which I'm scoring again."
    elif covered:
        effect = "It already did, so no score changes."
    elif alike:
        effect = f"You have used nothing of that name lately, though. Did you mean **{words.plain(alike)}**?"
        effect += " `/rule remove` takes this one back."
    else:
        effect = "I'm scoring your recent days again wherever an app, a title or an address fits it."
    return f"{pattern} now counts as {rule.category}. {effect}"


def removed(rule: Rule) -> Message:
    erased = " What it erased stays erased." if rule.category is Category.PRIVATE else ""
    return Message(f"Removed the rule for **{words.plain(rule.pattern)}**.{erased}")


def listing(rules: Sequence[Rule], page: int, pages: int) -> Message:
    if not rules:
        return Message(
            "You have no rules of your own. `/rule review` suggests some, and `/rule add` makes one."
        )
    paging = (
        Button("◀", f"rule.list:{page - 1}", disabled=page == 0),
        Button("▶", f"rule.list:{page + 1}", disabled=page + 1 == pages),
    )
    return Message(
        title="Your rules",
        body="\n".join(f"**{words.plain(rule.pattern)}** · {rule.category}" for rule in rules),
        footer=f"Page {page + 1} of {pages}" if pages > 1 else "",
        rows=(paging,) if pages > 1 else (),
    )


def _review_message(unknown: Sequence[Use], note: str = "") -> Message:
    if not unknown:
        return Message(
            f"{note}\nNothing is left to sort: I know every app and site that you have used lately.".strip()
        )
    rows = tuple(
        (
            Button(shortened(use.label, 24), f"rule.name:{handle_of(use.label)}", disabled=True),
            *(
                Button(
                    kind.capitalize(),
                    f"rule.set:{handle_of(use.label)}:{kind}",
                    _STYLES.get(kind, Style.PLAIN),
                )
                for kind in Category
            ),
        )
        for use in unknown
    )
    return Message(
        text=note,
        title="What are these?",
        body="\n".join(f"**{words.plain(use.label)}** · {words.duration(use.time)}" for use in unknown),
        footer="The largest apps and sites that I don't know. They count as neutral until you say.",
        rows=rows,
    )
