"""What a software update changed on a site, in the trainee's words."""

from collections.abc import Iterator

from pps_core.domains.site.model import Site, Zone, the
from pps_core.domains.site.wording import conduct, itinerary
from pps_core.guide import paragraphs, sentence
from pps_core.scene import Mark, Note


def mark(zone: Zone) -> Mark:
    """A zone with its rule."""
    text = f"The robot {conduct(zone.kind, zone.label)}."
    return Mark(zone.area.label, zone.area.boxes, zone.kind, text)


def changes(site: Site) -> Note:
    """Of a site with a previous plan. A zone that has moved or gone has a `former` mark."""
    assert site.previous is not None
    said, marks = [], []
    if (site.previous.visit, site.previous.nearest) != (site.plan.visit, site.plan.nearest):
        said.append(f"The robot now {itinerary(site.plan)}.")
    for old, new in _pairs(site.former_zones, site.zones):
        if not (text := _change(old, new)):
            continue
        said.append(f"{text} {mark(new).text}" if new else text)
        if old and not (new and new.area.boxes == old.area.boxes):
            marks.append(Mark(old.area.label, old.area.boxes, old.kind, text, former=True))
        if new:
            marks.append(mark(new))
    if reordered(site):
        order = ", ".join(action.replace("_", " ") for action in site.actions)
        said.append(
            f"Of equally quick moves, the robot now takes the first of: {order}. "
            "Each of them still counts as right."
        )
    return Note(paragraphs(*said) or "The update changed none of the robot's rules.", tuple(marks))


def reordered(site: Site) -> bool:
    """Whether the update changed which of two equally quick moves the robot takes."""
    shared = (set(site.actions) & set(site.former_actions)) - {"stay"}  # staying never ties
    old, new = ([a for a in order if a in shared] for order in (site.former_actions, site.actions))
    return old != new


def _pairs(
    before: tuple[Zone, ...], after: tuple[Zone, ...]
) -> Iterator[tuple[Zone | None, Zone | None]]:
    """Each zone as it was and as it is: the same by its cells, or failing that by its name."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    for fields in (_cells, _kind), (_cells,), (_name,):
        waiting = {tuple(f(zone) for f in fields): index for index, zone in old.items()}
        for index, zone in list(new.items()):
            if (found := waiting.pop(tuple(f(zone) for f in fields), None)) is not None:
                yield old.pop(found), new.pop(index)
    yield from ((zone, None) for zone in old.values())
    yield from ((None, zone) for zone in new.values())


def _cells(zone: Zone) -> object:
    return zone.area.boxes


def _kind(zone: Zone) -> object:
    return zone.kind


def _name(zone: Zone) -> object:
    return zone.name


def _change(old: Zone | None, new: Zone | None) -> str:
    """Empty if nothing that a trainee could see has changed."""
    if old is None:
        return sentence(f"{the(new.label)} is new") if new else ""
    if new is None:
        return sentence(f"{the(old.label)} is gone, and no rule of it holds any more")
    what = []
    if old.area.label != new.area.label:
        what.append(f"is now called {the(new.label)}")
    if old.area.boxes != new.area.boxes:
        what.append("has moved")
    if old.kind != new.kind:
        what.append("no longer has a rule" if new.kind == "none" else "has a new rule")
    elif new.kind == "slow" and old.pace != new.pace:
        what.append(f"is now crossed at {new.pace:.0%} of full speed, not {old.pace:.0%}")
    return sentence(f"{the(old.label)} {' and '.join(what)}") if what else ""
