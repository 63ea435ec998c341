"""Chat actions for a member's own rules."""

import re
from dataclasses import replace

from bot.core import actions, words
from bot.core.actions import MAX_OPTIONS, Reading, ReplyPlan, Request, action, choose, intent, say, simple
from bot.core.context import Context
from bot.focus import rules
from domain.chat.phrasing import has, trimmed
from domain.chat.turns import Option
from domain.focus.categories import Category, Rule

MAX_PATTERN = 100
_CATEGORY_WORDS = {
    Category.PRIVATE: "private|hide|hidden|secret",
    Category.NEUTRAL: "neutral",
    Category.DISTRACTING: r"distract\w+|unproductive|(?:waste|wasted)(?: of)?(?: time)?",
    Category.PRODUCTIVE: r"productive|(?:as|is|for) (?:work|focus\w*|study\w*)",
}
_NOT = "don'?t|do not|not|isn'?t|stop|never|no longer"
_AROUND_A_PATTERN = (
    *_CATEGORY_WORDS.values(),
    _NOT,
    "count(?:s|ed|ing)?|treat|classify|categori[sz]e|mark|make|set|add|keep|consider|want|should|is|are|be",
    "remove|delete|drop|clear|take away|get rid|reset|rules?|default|category|titles?|time",
    "always|new|an?|the|my|i|me|for|as|it|its|that way|from now on|from|of|to|on|in",
)
_BETWEEN_PATTERNS = rf"(?i)(?<![\w./-])(?:{'|'.join(_AROUND_A_PATTERN)})(?![\w/-]|\.\w)"


@action("rule add", overwrites=lambda ctx, arguments: rules.find_rule(ctx, arguments["pattern"]))
def add_rule(ctx: Context, pattern: str, category: Category) -> ReplyPlan:
    """Adds a rule. Changing a private one has no Undo, which would erase what was stored meanwhile."""
    old, message = rules.find_rule(ctx, pattern), rules.add_rule(ctx, pattern, category)
    if category is Category.PRIVATE or _is_private(old):
        return ReplyPlan(message, unkept=True)
    return ReplyPlan(message, undo=(add_rule(old.pattern, old.category) if old else remove_rule(pattern),))


@action("rule remove", overwrites=lambda ctx, arguments: rules.find_rule(ctx, arguments["pattern"]))
def remove_rule(ctx: Context, pattern: str) -> ReplyPlan:
    old, message = rules.find_rule(ctx, pattern), rules.remove_rule(ctx, pattern)
    if old is None or _is_private(old):
        return ReplyPlan(message, unkept=True)
    return ReplyPlan(message, undo=(add_rule(old.pattern, old.category),))


@intent(
    "rule_add",
    "Set how an app counts",
    r"(?:count|treat|mark) .+ as (?:productive|neutral|distracting|private)",
    needs_meter=True,
)
def _read_add(ctx: Context, request: Request) -> Reading:
    text, patterns = request.text, _patterns_in(request.text)
    category = next((each for each, cue in _CATEGORY_WORDS.items() if has(cue, text)), None)
    if not patterns or has("this|that", patterns[0]):
        return say("Name the app or site, such as “count figma as productive”. Nothing was changed.")
    is_denied = has(_NOT, text) and not (category is Category.PRIVATE and has("hide", text))
    was_private = any(_is_private(rules.find_rule(ctx, pattern)) for pattern in patterns)
    if category and category is not Category.PRIVATE and not (is_denied or was_private):
        return [add_rule(pattern, category) for pattern in patterns]
    pattern, named = patterns[0], f"**{words.plain(patterns[0])}**"
    others = " Tell me of the others one at a time." * (len(patterns) > 1)
    if category is Category.PRIVATE and not is_denied:
        question = f"A private rule for {named} also erases its stored titles and addresses.{others}"
        return replace(actions.confirm(question, "Make it private", add_rule(pattern, category)), unkept=True)
    denied = (Category.PRIVATE, category if is_denied else None)
    options = (
        Option(each.title(), add_rule(pattern, each)) for each in _CATEGORY_WORDS if each not in denied
    )
    warning = f"{named} is private, and its titles would be stored again. " if was_private else ""
    return replace(choose(f"{warning}How should {named} count?{others}", *options), unkept=was_private)


@intent(
    "rule_remove", "Remove a rule", r"(?:remove|delete) (?:the|my) (?:rule for .+|\S+ rule)", needs_meter=True
)
def _read_remove(ctx: Context, request: Request) -> Reading:
    wanted = "".join(_patterns_in(request.text)[:1]).casefold()
    found = [rule for rule in rules.own_rules(ctx) if wanted in rule.pattern.casefold()]
    found = [rule for rule in found if rule.pattern.casefold() == wanted] or found
    if not found:
        return say("You have no such rule, so nothing was changed.")
    if wanted and len(found) == 1 and not _is_private(found[0]):
        return remove_rule(found[0].pattern)
    shown = found[:MAX_OPTIONS]
    options = (Option(f"{rule.pattern} ({rule.category})", remove_rule(rule.pattern)) for rule in shown)
    return replace(choose("Which rule shall I remove?", *options), unkept=True)


def _patterns_in(text: str) -> list[str]:
    named = next((part for part in map(trimmed, re.split(_BETWEEN_PATTERNS, text)) if part), "")
    found = re.findall(r"[\"“](.+?)[\"”]", text) or re.split(r",? and |, ", named)
    return [pattern[:MAX_PATTERN] for pattern in found if pattern][:MAX_OPTIONS]


def _is_private(rule: Rule | None) -> bool:
    return rule is not None and rule.category is Category.PRIVATE


simple(
    "rule_list",
    "rule list",
    lambda ctx: rules.list_rules(ctx, 0),
    "Show my rules",
    r"(?:show |list )?my rules",
)
simple("rule_review", "rule review", rules.review, "Sort unknown apps", r"review my apps", needs_meter=True)
