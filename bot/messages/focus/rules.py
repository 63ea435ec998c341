import hashlib
from collections.abc import Sequence

from bot.messages import words
from bot.messages.model import Button, Message, Style
from domain.categories.model import Category, Rule
from domain.focus.intervals import Use
from domain.text import shortened

PAGE = 20
_STYLES = {Category.PRODUCTIVE: Style.GOOD, Category.DISTRACTING: Style.DANGER}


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


def review(unknown: Sequence[Use], note: str = "") -> Message:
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
