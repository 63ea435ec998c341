"""Reading a window's title: the browser's additions, and the name of the site or app."""

import re
from typing import NamedTuple

from domain.categories.address import parse_address
from domain.categories.table import Browser, Entry, Table

_SEPARATOR = re.compile(r"( (?:[-–—|·•/:»›«~]|::|--) |\|)")
_UNREAD_COUNT = re.compile(r"^(?:\(\d{1,5}\+?\)|[•*●!]) ?")
_MORE_TABS = re.compile(
    r" (?:and|und|et|y|e|en|og|och|i|и еще) \d{1,4} "
    r"(?:more|other|weitere|autres?|pages?|páginas?|altr[ae]|andere|страниц)"
    r"| e (?:mais|altre) \d{1,4} p| 和另外 \d{1,4} 个页面| および他 \d{1,4} ページ"
)
_BROWSER_NAME_WORDS = 4
_BRACKETED_END = re.compile(r"[(\[]([^()\[\]]{3,40})[)\]]$")
_BEFORE_FIREFOX = re.compile(r"(.{3,40}?)(?: \w{1,3})? mozilla firefox")
_NAME_PADDING = re.compile(
    r"^(?:welcome to|(?:sign|log) ?(?:in|on) (?:to|with)|my) | (?:official (?:web)?site|online|web|home|app"
    r"|log ?in|sign in|dashboard|uk|us|usa|canada|australia|india|deutschland|france|españa)$"
)
_NAME_END = re.compile(r": | \(|, | v?\d|\*| for windows")
_LONGEST_SHAPE = 300
_LONGEST_NAME = 80


class Page(NamedTuple):
    title: str  # without what the browser added
    browser: Browser | None  # the one that the title names
    private: bool


class Naming(NamedTuple):
    entry: Entry
    certain: bool  # False where the name may be the page's subject rather than its site


def read_page(title: str, table: Table) -> Page:
    """Takes the browser's name, its profile and its private-window marker off a folded title."""
    pieces = _SEPARATOR.split(_UNREAD_COUNT.sub("", title))  # parts, with their separators between them
    end, browser = len(pieces), None
    last_parts = [pieces[-1]]
    # Chrome puts the profile after its own name, so the name may be second to last.
    for index in range(len(pieces) - 1, max(len(pieces) - 4, -1), -2):
        browser, rest = _browser_named(pieces[index], table)
        if browser and (not rest or _is_marker(rest, table) or rest.startswith("(")):
            end = max(index - 1, 0)
            before = pieces[index - 2] if index else ""
            last_parts += [rest, before]
            if end > 1 and before.rstrip(" 0123456789") in table.profiles:  # Edge puts it before its name
                end -= 2
            break
        browser = None
    page = _MORE_TABS.split("".join(pieces[:end]), maxsplit=1)[0]
    return Page(page, browser, any(_is_marker(part, table) for part in last_parts))


def site_in_title(page: str, table: Table) -> Naming | None:
    """Sites mostly sign a title at its end, so `Netflix - Wikipedia` is Wikipedia."""
    parts = [part.strip() for part in _SEPARATOR.split(page)[::2]]
    if entry := _site_named(parts[-1], table):
        return Naming(entry, certain=True)
    signed = [part for part in reversed(parts[1:-1][-2:]) if part not in table.ordinary_words]
    for part in signed:
        if entry := _site_named(part, table):
            return Naming(entry, certain=True)
    for shape, entry in table.title_shapes:
        if shape.search(page[:_LONGEST_SHAPE]):
            return Naming(entry, certain=True)
    first, last = parts[0], parts[-1]
    mentions = (first, first.partition(": ")[0], last.rpartition(": ")[2], last.partition(" (")[0])
    for part in dict.fromkeys((*mentions, last.rpartition(" on ")[2])):
        if part not in table.ordinary_words and (entry := _site_named(part, table)):
            return Naming(entry, certain=False)
    return None


def app_in_title(title: str, table: Table) -> Entry | None:
    """The app that a host process such as `java` is running."""
    parts = _SEPARATOR.split(title)[::2]
    for part in (parts[-1][:_LONGEST_NAME], parts[0][:_LONGEST_NAME]):
        name = _NAME_END.split(part, maxsplit=1)[0]
        if name not in table.ordinary_words and (entry := table.find_app(part) or table.find_app(name)):
            return entry
    return None


def _browser_named(part: str, table: Table) -> tuple[Browser | None, str]:
    part_words = part.split(" ", _BROWSER_NAME_WORDS)
    for length in range(min(len(part_words), _BROWSER_NAME_WORDS), 0, -1):
        if browser := table.browser_titles.get(" ".join(part_words[:length])):
            return browser, " ".join(part_words[length:])
    return None, ""


def _is_marker(part: str, table: Table) -> bool:
    markers = table.private_markers
    if part in markers or part.rpartition(", ")[2] in markers:
        return True
    # In some languages Firefox leads with the marker: "Navigation privée de Mozilla Firefox".
    if (leading := _BEFORE_FIREFOX.fullmatch(part)) and leading[1] in markers:
        return True
    bracketed = _BRACKETED_END.search(part[-44:])
    return bracketed is not None and bracketed[1] in markers


def _site_named(part: str, table: Table) -> Entry | None:
    if entry := table.site_names.get(part):
        return entry
    bare = _NAME_PADDING.sub("", part)
    if bare not in table.ordinary_words and (entry := table.site_names.get(bare)):
        return entry
    if "." in bare and " " not in bare:
        return table.find_site(parse_address(bare))
    return None
