"""Takes the manual's pictures of the real bot in the playground: `make pictures`."""

import asyncio
import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.async_api import Page, ViewportSize, expect

from playground.app import opened
from playground.browser import chromium

IMAGES = Path(__file__).parent.parent / "docs/images"

_PATIENCE_MS = 180_000
_WITH_CONTROLS = ViewportSize(width=1280, height=1040)
# As on a phone, so that two pictures side by side can be read.
_NARROW = ViewportSize(width=520, height=1600)
_MARGIN = 6


async def control(page: Page, name: str, outcome: str) -> None:
    await page.set_viewport_size(_WITH_CONTROLS)
    await page.get_by_role("button", name=name).first.click()
    await expect(page.locator("#toast")).to_contain_text(outcome)


async def say(page: Page, *lines: str) -> None:
    """Waits for each answer."""
    answers = page.locator(".message:has(.app):not(:has(.waiting))")
    for line in lines:
        before = await answers.count()
        await page.get_by_label("Message", exact=True).focus()
        await page.keyboard.type(f"{line}\n")
        await answers.nth(before).wait_for()


async def settle(page: Page) -> None:
    await page.mouse.move(0, 0)
    await expect(page.locator("#toast")).to_be_empty()
    await page.locator(".picture img").evaluate_all("all => Promise.all(all.map(each => each.decode()))")


async def photograph(page: Page, name: str, messages: int = 1) -> None:
    """The newest messages alone."""
    await page.set_viewport_size(_NARROW)
    await settle(page)
    await page.locator(".message").last.scroll_into_view_if_needed()
    first = await page.locator(".message").nth(-messages).bounding_box()
    last = await page.locator(".message").last.bounding_box()
    assert first
    assert last
    top, bottom = first["y"] - _MARGIN, last["y"] + last["height"] + _MARGIN
    save(
        name, await page.screenshot(clip={"x": 0, "y": top, "width": first["width"], "height": bottom - top})
    )


def save(name: str, png: bytes) -> None:
    # A palette makes the file a third of the size.
    picture = Image.open(io.BytesIO(png)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    picture.save(IMAGES / f"{name}.png", optimize=True)
    print(f"Wrote {name}.png")


async def a_newcomer(page: Page) -> None:
    await say(page, "/help")
    await photograph(page, "help")


async def a_day(page: Page) -> None:
    await control(page, "Load four weeks", "Sent four")
    await control(page, "Distracted hour", "Lived a distracted")
    await control(page, "Focused hour", "Lived a focused")
    await say(page, "/focus today")
    await settle(page)
    save("playground", await page.screenshot(scale="css"))
    await photograph(page, "day")
    await say(page, "/focus week day:last")
    await photograph(page, "week")


async def a_talk(page: Page) -> None:
    await say(page, "remember my bike is at the north gate", "remember dentist 3 to 4 pm tomorrow")
    await say(page, "how am I doing?", "where is my bike?")
    await photograph(page, "talk", messages=8)


async def a_deal(page: Page) -> None:
    await control(page, "Load a campaign", "an offer each")
    await say(page, "Thanks! My usual rate is $1,800", "When would I be paid?", "Could you do 1.5k?")
    await photograph(page, "deal", messages=6)


async def take_all(folder: Path) -> None:
    expect.set_options(timeout=_PATIENCE_MS)
    async with opened(folder) as playground, chromium() as browser:
        page = await browser.new_page(device_scale_factor=1.5, color_scheme="dark", locale="en-GB")
        page.set_default_timeout(_PATIENCE_MS)
        await page.goto(playground.address)
        await page.get_by_label("End the tour").click()
        for scene in (a_newcomer, a_day, a_talk, a_deal):
            await scene(page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(take_all(Path(temporary)))
