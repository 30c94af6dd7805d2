"""Everyone can use every step, on any screen."""

from pathlib import Path

import pytest
from tablet import LANDSCAPE, PHONE, PORTRAIT

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
KINDS = ["consent", "survey", "notice", "question", "demonstration", "ranking", "done"]


def check(tablet):
    """No axe-core finding of any weight, no sideways scrolling, and no small button."""
    assert AXE.is_file(), "axe-core is missing: run `npm ci`"
    tablet.ready()
    tablet.page.evaluate(AXE.read_text())
    found = tablet.page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    assert not [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]
    for viewport in (PHONE, PORTRAIT, LANDSCAPE):
        tablet.page.set_viewport_size(viewport)
        assert tablet.main.evaluate("main => main.scrollWidth <= main.clientWidth")
        sizes = tablet.page.get_by_role("button").evaluate_all(
            "buttons => buttons.map(button => Math.min(button.offsetWidth, button.offsetHeight))"
        )
        assert min(sizes) >= (36 if viewport is PHONE else 44)


def test_start_page_is_accessible(server, open_tablet):
    check(open_tablet(server.url))


@pytest.mark.parametrize("kind", KINDS)
def test_step_is_accessible(tablet_at, kind):
    check(tablet_at(kind))
