"""The participant's page in a real Chromium, and a person who works it."""

import contextlib
import os
import random
import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from pps_core.study.analysis import dataset

AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"
LANDSCAPE = {"width": 1024, "height": 768}
PORTRAIT = {"width": 768, "height": 1024}
PHONE = {"width": 375, "height": 667}
SMALL_PHONE = {"width": 375, "height": 553}  # what Safari leaves of an iPhone SE
TIMEOUT = 120_000  # milliseconds
# Each window would start two more renderers, which cost more than the page does. This list takes
# the place of Playwright's, whose entries follow the first line.
UNWANTED = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup PreloadTopChromeWebUI SpareRendererForSitePerProcess
    AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
    HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter NetworkTimeServiceQuerying
    OptimizationHints PaintHolding PreconnectToSearch ThirdPartyStoragePartitioning Translate
"""

# While `hurried` is set, each animation frame seems to last a second, so that runs end soon.
HURRY = """{
    const request = window.requestAnimationFrame;
    let gained = 0;
    window.requestAnimationFrame = (tick) =>
        request((now) => tick(now + (gained += window.hurried ? 1000 : 0)));
}"""

expect.set_options(timeout=TIMEOUT)


def chromium_options():
    """The Chromium on PATH, or the one that PPS_CHROMIUM names."""
    names = [os.environ.get("PPS_CHROMIUM", "chromium"), "chromium-browser"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "no chromium on PATH: install it, or set PPS_CHROMIUM to its path"
    quiet = ["background-networking", "component-update", "sync", "quic", "gpu"]
    quiet.append(f"features={','.join(UNWANTED.split())}")
    return {"executable_path": path, "args": [f"--disable-{feature}" for feature in quiet]}


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**chromium_options())
        yield browser
        browser.close()


def violations(page):
    """What axe-core finds on a page, of any weight, as (rule, element)."""
    assert AXE.is_file(), "axe-core is missing: run `npm ci`"
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]


class Tablet:
    """A browser of its own, with a touch screen. `errors` gathers its scripts' failures.

    Unless it is `opened`, its page is still blank.
    """

    def __init__(self, browser, url, viewport=LANDSCAPE, opened=True, **options):
        options = {"has_touch": True, "reduced_motion": "reduce", **options}
        self.context = browser.new_context(viewport=viewport, **options)
        self.context.set_default_timeout(TIMEOUT)
        self.context.add_init_script(HURRY)
        self.url, self.errors, self.rng = url, [], random.Random(0)
        self.open_tab(opened)

    def open_tab(self, opened=True):
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)
        if opened:
            self.page.goto(self.url)
        self.main = self.page.locator("main")

    def _note(self, message):
        # A refused or failed request is the page's to handle, and no error of its own.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.errors.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def ready(self):
        """Wait until the screen takes taps, and return its kind ("start" before a session)."""
        return self.page.locator("main[data-state=ready]").get_attribute("data-kind")

    @property
    def number(self):
        self.ready()
        return int(self.main.get_attribute("data-number"))

    def violations(self):
        self.ready()
        return violations(self.page)

    def enter(self, participant):
        """Type an ID and start, as its owner if the page asks."""
        self.page.get_by_label("Participant ID").fill(participant)
        known = self.page.evaluate("name => name in localStorage", _key_name(participant))
        self.button("Start").tap()
        if known:
            self.button("Yes, go on").tap()

    def join(self, participant):
        self.enter(participant)
        expect(self.main).not_to_have_attribute("data-kind", "start")
        return self

    def take_over(self, person):
        """Resume the session of a `serving.Person`, by giving this browser their key."""
        entry = [_key_name(person.participant), person.join["key"]]
        self.page.evaluate("entry => localStorage.setItem(...entry)", entry)
        return self.join(person.participant)

    def pixels(self, floor, places):
        """Where on the screen some places of this floor (as HTTP gives it) now are."""
        scale, left, top = self.page.locator(".top").evaluate(
            "top => ['a', 'e', 'f'].map(entry => top.getScreenCTM()[entry])"
        )
        metre = 100 * scale / floor["cell"]
        north = floor["y"] + floor["rows"] * floor["cell"]
        return [(left + metre * (x - floor["x"]), top + metre * (north - y)) for x, y in places]

    def drag(self, *fingers):
        """Move each finger through its list of pixels, all at once."""
        touch = self.context.new_cdp_session(self.page)
        for index, pixels in enumerate([*zip(*fingers, strict=True), ()]):
            kind = "touchEnd" if not pixels else "touchMove" if index else "touchStart"
            points = [{"x": x, "y": y, "id": id_} for id_, (x, y) in enumerate(pixels)]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.detach()

    def watch(self):
        """Hurry a demonstration to its end, and wait for as long as a robot keeps it open."""
        self.page.evaluate("window.hurried = true")
        expect(self.page.locator(".continue")).to_be_enabled()
        self.page.evaluate("window.hurried = false")

    def respond(self):
        """Fill the screen in at random and send it, without waiting for what follows.

        A route is the straight line, by one tap on its goal.
        """
        kind = self.ready()
        if kind == "question":
            self.rng.choice(self.page.locator(".choice").all()).tap()
            return
        if kind == "route":
            self.page.locator(".terminal.to").tap(force=True)
        if kind == "select":
            self.rng.choice(self.page.locator(".zones label").all()).tap()
        if kind == "demonstration":
            self.watch()
        for field in self.page.locator(".field").all():
            if options := field.get_by_role("radio").all():
                self.rng.choice(options).check()
            elif field.get_by_role("slider").count():
                field.get_by_role("slider").tap()
            else:
                field.get_by_role("textbox").fill("30")
        self.page.locator(".continue").tap()

    def answer(self):
        number = self.number
        self.respond()
        expect(self.main).not_to_have_attribute("data-number", str(number))

    def play(self, until="done"):
        """Answer up to the next step of this kind, and return the kinds of the steps answered."""
        kinds = []
        while (kind := self.ready()) != until:
            kinds.append(kind)
            self.answer()
        return kinds


def _key_name(participant):
    return f"pps.key.{participant.lower()}"


def stored(data, participant):
    """The replies that the log in the folder `data` holds for someone, by step number."""
    (record,) = (r for r in dataset.read(data).sessions if r.member.participant == participant)
    return {turn.step.number: turn.reply for turn in record.turns if turn.reply}
