"""Everyone can use every step, on any screen."""

import pytest
from tablet import LANDSCAPE, PHONE, PORTRAIT

KINDS = ["consent", "survey", "notice", "question", "demonstration", "ranking", "done"]


def check(tablet):
    """No axe-core finding of any weight, no sideways scrolling, and no small button."""
    assert not tablet.violations()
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
