"""What the built-in table makes of a window, before the member's rules."""

from functools import lru_cache
from typing import NamedTuple

from domain.categories.address import Address, parse_address
from domain.categories.cues import judge
from domain.categories.model import Category
from domain.categories.table import Browser, Entry, Table
from domain.categories.text import app_key, fold, program_name
from domain.categories.titles import app_in_title, read_page, site_in_title

_LONGEST_LABEL = 80
_LONGEST_APP = 300
_LONGEST_TITLE = 2000


class Window(NamedTuple):
    """A window as rules see it. The label is its real one, also when the category is private."""

    app: str  # folded
    title: str  # folded, and without what a browser added
    address: Address
    label: str
    category: Category = Category.NEUTRAL
    known: bool = False
    entry: Entry | None = None
    browser: Browser | None = None
    incognito: bool = False
    locked: bool = False


class _Program(NamedTuple):
    """All that follows from an app's name alone."""

    folded: str
    label: str
    browser: Browser | None
    entry: Entry | None
    locks: bool
    is_host: bool


@lru_cache(maxsize=256)  # titles are mostly new, and apps hardly ever
def _program(app: str, table: Table) -> _Program:
    name, key = program_name(app), app_key(app)
    return _Program(
        fold(name),
        name[:_LONGEST_LABEL].strip() if fold(name) else "Unknown",
        table.find_browser(app),
        table.find_app(app),
        locks=key in table.lock_screens or key.endswith(".scr"),
        is_host=table.host_processes.fullmatch(key) is not None,
    )


def recognise(app: str, title: str, url: str, table: Table) -> Window:
    folded, label, browser, entry, locks, is_host = _program(app[:_LONGEST_APP], table)
    window = Window(folded, fold(title[:_LONGEST_TITLE]), parse_address(url) if url else Address(), label)
    if browser:
        return _as_page(window, browser, table)
    if locks:
        return window._replace(label="Lock screen", known=True, locked=True)
    entry = (app_in_title(window.title, table) if is_host else None) or entry
    if window.title in table.lock_titles and (entry is None or entry.category is Category.NEUTRAL):
        return window._replace(label="Lock screen", known=True, locked=True)
    if entry is None:
        return _as_stranger(window, is_host, table)
    # An app that reports an address, as a phone's does, is showing that site.
    if window.address.host and entry.category is not Category.PRIVATE:
        page = _as_page(window, None, table)
        if page.entry or page.category is Category.PRIVATE:
            return page
    return _as_entry(window, entry, entry.by_title, table)


def _as_stranger(window: Window, is_host: bool, table: Table) -> Window:
    """An app that the table lacks may be a browser, a site sent as an app, or a wrapper around a site."""
    page = read_page(window.title, table)
    if window.address.host or page.browser or page.private or (window.title and not window.app):
        return _as_page(window, None, table)
    as_site = parse_address(window.app)
    if table.find_site(as_site) or (as_site.host and "/" in window.app):
        return _as_page(window._replace(address=as_site), None, table)
    naming = site_in_title(page.title, table)
    if naming and (is_host or naming.entry.category is Category.PRIVATE):
        return _as_entry(window, naming.entry, naming.entry.by_title, table)
    # The app's own name is a cue too: `Sudoku Master`, `com.example.banking`.
    weights = table.cues.weigh(f"{window.app} - {window.title}", as_site)
    category = judge(Category.NEUTRAL, weights)
    # A program with an obscure file name often spells its name out in its title.
    named = naming.entry if naming and naming.certain else app_in_title(window.title, table)
    if named and category is Category.NEUTRAL and not named.by_title:
        category = named.category
    return window._replace(category=category, known=category is not Category.NEUTRAL)


def _as_page(window: Window, browser: Browser | None, table: Table) -> Window:
    page = read_page(window.title, table)
    browser = browser or page.browser
    incognito = page.private or (browser is not None and browser.always_private)
    window = window._replace(title=page.title, browser=browser, incognito=incognito)
    host = window.address.host
    if host and (entry := table.find_site(window.address)):
        return _as_entry(window, entry, entry.by_title, table)
    naming = site_in_title(page.title, table)
    if naming and not host:
        entry = naming.entry
        doubtful = not naming.certain and entry.category is Category.DISTRACTING
        return _as_entry(window, entry, entry.by_title or doubtful, table)
    if naming and naming.certain:
        # A known product on its owner's domain, such as a company's GitLab, keeps that domain as its label.
        category = _as_entry(window, naming.entry, naming.entry.by_title, table).category
    else:
        category = judge(Category.NEUTRAL, table.cues.weigh(page.title, window.address))
    if host:
        known = category is not Category.NEUTRAL
        return window._replace(label=host[-_LONGEST_LABEL:], category=category, known=known)
    # A rule on a whole browser would be a poor answer to one page, so /rule review does not offer it.
    return window._replace(label=browser.label if browser else "Browser", category=category, known=True)


def _as_entry(window: Window, entry: Entry, by_title: bool, table: Table) -> Window:
    category = entry.category
    if by_title:
        category = judge(category, table.cues.weigh(window.title, Address(path=window.address.path)))
    return window._replace(label=entry.label, category=category, known=True, entry=entry)
