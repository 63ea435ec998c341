"""The built-in knowledge of apps, sites and titles, indexed for look-up."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from domain.categories.address import Address
from domain.categories.cues import Cues
from domain.categories.model import Category
from domain.categories.text import app_key

_RELEASE = re.compile(
    r"(?:x64|x86|[\d.]{1,12}|beta|canary|nightly|preview|insiders|stable|dev|esr|bin|desktop|app|cc|pro"
    r"|dx1[12]|vulkan|launcher|client|\(beta\))$"
)
_MAKER = re.compile(r"^(?:adobe|microsoft|jetbrains|autodesk|google|apple|gnome|mozilla|xfce4|mate)")
_COUNTRY_DOMAIN = re.compile(r"\.(?:com?\.)?(?:com|[a-z]{2})$")
_DEEPEST_PATH = 3


@dataclass(frozen=True, eq=False)
class Entry:
    """One app or site."""

    label: str
    category: Category
    by_title: bool = False  # the category is only a default, which the title's cues may change
    addresses: tuple[Address, ...] = ()


@dataclass(frozen=True, eq=False)
class Browser:
    id: str
    label: str
    family: str  # the name that its ActivityWatch extension may report instead
    always_private: bool = False


@dataclass(frozen=True, eq=False)  # hashed by identity, so that a table can be part of a cache key
class Table:
    apps: Mapping[str, Entry]  # by app key
    app_shapes: tuple[tuple[re.Pattern[str], Entry], ...]
    sites: Mapping[str, Entry]  # by domain, with or without a path
    site_names: Mapping[str, Entry]  # by the name that the site puts in its titles
    title_shapes: tuple[tuple[re.Pattern[str], Entry], ...]
    ordinary_words: frozenset[str]  # site names that a title may use in their everyday sense
    shared_domains: frozenset[str]  # makers whose package ids say nothing about the app
    browsers: Mapping[str, Browser]  # by app key
    browser_titles: Mapping[str, Browser]  # by the name that ends a window's title
    host_processes: re.Pattern[str]
    lock_screens: frozenset[str]  # app keys
    lock_titles: frozenset[str]
    private_markers: frozenset[str]
    profiles: frozenset[str]  # usual names of browser profiles, without a number
    calls: Mapping[str, re.Pattern[str]]  # by label
    cues: Cues

    def shows_tabs_of(self, window_app: str, tab_browser: str) -> bool:
        """Whether a tab that an extension reports under `tab_browser` can be in this app's window."""
        window = self.find_browser(window_app)
        if window is None:
            return False
        # A bucket's id may go on with the computer's name: aw-watcher-web-firefox_laptop.
        tab = self.find_browser(tab_browser) or self.find_browser(tab_browser.partition("_")[0])
        return tab is None or tab.id in (window.id, window.family)

    def find_browser(self, app: str) -> Browser | None:
        key = app_key(app)
        return self.browsers.get(key) or self.browsers.get(_RELEASE.sub("", key))

    def find_app(self, app: str) -> Entry | None:
        key = app_key(app)
        return self._app_of_any_release(key) or self._app_by_shape(key) or self._app_by_package(key)

    def find_site(self, address: Address) -> Entry | None:
        """The entry with the longest matching domain, and under it the longest matching path."""
        folders = address.path.split("/", _DEEPEST_PATH + 1)[: _DEEPEST_PATH + 1]
        paths = ["/".join(folders[:depth]) for depth in range(len(folders), 0, -1)]
        for domain in address.domains():
            for spelling in (domain, any_country(domain)):
                for path in paths:
                    if entry := self.sites.get(spelling + path):
                        return entry
        return None

    def _app_of_any_release(self, key: str) -> Entry | None:
        """Finds `Adobe Photoshop CC 2019` and `idea64` by dropping one ending at a time."""
        for _ in range(4):
            if entry := self.apps.get(key) or self.apps.get(_MAKER.sub("", key)):
                return entry
            key = _RELEASE.sub("", key)
            if len(key) < 3:
                break
        return None

    def _app_by_shape(self, key: str) -> Entry | None:
        return next((entry for shape, entry in self.app_shapes if shape.search(key)), None)

    def _app_by_package(self, key: str) -> Entry | None:
        """A package id starts with its maker's domain, reversed, and often ends with the app's name."""
        parts = key.split(".")
        if len(parts) < 2 or len(parts[0]) > 3:
            return None
        maker = Address(f"{parts[1]}.{parts[0]}")
        if parts[1] not in self.shared_domains and (site := self.find_site(maker)):
            return site
        return self._app_of_any_release(parts[-1]) if len(parts) > 2 else None


def any_country(domain: str) -> str:
    """`amazon.co.uk` as the table writes a site that has a domain in each country: `amazon.*`."""
    return _COUNTRY_DOMAIN.sub(".*", domain)
