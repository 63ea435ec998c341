from dataclasses import dataclass

from domain.categories.classify import PRIVATE_LABEL, classify, matches_label
from domain.categories.model import Category, Rule, Verdict
from domain.categories.table import Table
from domain.focus.spans import ANY_DEVICE, IN_AN_EDITOR, Content, Kind

PRIVATE = Verdict(Category.PRIVATE, PRIVATE_LABEL, known=True, call=False, locked=False)


@dataclass(frozen=True)
class Judge:
    """One member's rules over the built-in table."""

    table: Table
    rules: tuple[Rule, ...] = ()
    stores_titles: bool = True

    def verdict(self, content: Content) -> Verdict:
        if content.private:
            return PRIVATE
        if content.kind is Kind.MANUAL:
            label = PRIVATE.label if self.hides(content.label) else content.label
            return Verdict(Category(content.category), label, known=True, call=False, locked=False)
        if content.label:
            return self._by_label(content)
        verdict = classify(content.app, content.title, content.url, self.rules, self.table)
        if content.kind in IN_AN_EDITOR and (not verdict.known or self._misled(content, verdict)):
            return Verdict(Category.PRODUCTIVE, verdict.label, known=True, call=False, locked=False)
        return verdict

    def _misled(self, edited: Content, verdict: Verdict) -> bool:
        """A file called netflix.py is no film. Only a member's own rule makes editing a distraction."""
        if edited.url or verdict.category is not Category.DISTRACTING:
            return False
        return classify(edited.app, edited.title, "", (), self.table).category is Category.DISTRACTING

    def _by_label(self, content: Content) -> Verdict:
        """Its title was never stored, so only a rule about the app or site can still change it."""
        if self.hides(content.label):
            return PRIVATE
        fitting = [rule for rule in self.rules if matches_label(rule.pattern, content.label, self.table)]
        category = max(fitting, key=lambda rule: len(rule.pattern)).category if fitting else content.category
        return Verdict(Category(category or Category.NEUTRAL), content.label, bool(category), False, False)

    def hides(self, label: str) -> bool:
        """Also by the words in it, because a member's own entry can be a whole phrase."""
        private = tuple(rule for rule in self.rules if rule.category is Category.PRIVATE)
        return bool(private) and (
            any(matches_label(rule.pattern, label, self.table) for rule in private)
            or classify("", label, "", private, self.table).category is Category.PRIVATE
        )

    def shows(self, window: Content, tab: Content) -> bool:
        """Whether the tab belongs to the browser in this window."""
        return tab.device in (ANY_DEVICE, window.device) and self.table.shows_tabs_of(window.app, tab.app)
