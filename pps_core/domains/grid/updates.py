"""What a software update changed on a site, in the trainee's words."""

from operator import attrgetter

from pps_core.changes import matched
from pps_core.domains.grid.model import GridSite, GridZone
from pps_core.domains.grid.wording import itinerary, named, rule_sentence
from pps_core.language import capital, joined, paragraphs, say
from pps_core.scene import Mark, Note

LIKENESSES = attrgetter("area.boxes", "kind"), attrgetter("area.boxes"), attrgetter("name")
UNCHANGED = say("The update changed none of the robot's rules.")
REORDERED = say(
    "Of equally quick moves, the robot now takes the first of: {moves}. "
    "Each of them still counts as right."
)


def mark(zone: GridZone) -> Mark:
    """A zone with its rule."""
    return Mark(zone.area.label, zone.area.boxes, zone.kind, rule_sentence(zone.kind, zone.label))


def changes(site: GridSite) -> Note:
    """Of a site with a previous plan. A zone that has moved or gone has a `former` mark."""
    assert site.previous is not None
    said: list[str] = []
    marks = []
    if (site.previous.visit, site.previous.nearest) != (site.plan.visit, site.plan.nearest):
        said.append(joined(" ", [say("Its goals have changed."), itinerary(site.plan)]))
    for old, new in matched(site.former_zones, site.zones, LIKENESSES):
        if not (text := _change(old, new)):
            continue
        said.append(joined(" ", [text, mark(new).text]) if new else text)
        if old and not (new and new.area.boxes == old.area.boxes):
            marks.append(Mark(old.area.label, old.area.boxes, old.kind, text, former=True))
        if new:
            marks.append(mark(new))
    if reordered(site):
        moves = joined(", ", (action.replace("_", " ") for action in site.actions))
        said.append(say(REORDERED, moves=moves))
    return Note(paragraphs(*said) or UNCHANGED, tuple(marks))


def reordered(site: GridSite) -> bool:
    """Whether the update changed which of two equally quick moves the robot takes."""
    shared = (set(site.actions) & set(site.former_actions)) - {"stay"}  # staying never ties
    old, new = ([a for a in order if a in shared] for order in (site.former_actions, site.actions))
    return old != new


def _change(old: GridZone | None, new: GridZone | None) -> str:
    """Empty if nothing that a trainee could see has changed."""
    if old is None:
        return capital(say("{zone} is new.", zone=named(new.label))) if new else ""
    zone = named(old.label)
    if new is None:
        return capital(say("{zone} is gone, and no rule of it holds any more.", zone=zone))
    said = []
    if old.area.label != new.area.label:
        said.append(say("{zone} is now called {name}.", zone=zone, name=named(new.label)))
        zone = named(new.label)
    if old.area.boxes != new.area.boxes:
        said.append(say("{zone} has moved.", zone=zone))
    if old.kind != new.kind == "none":
        said.append(say("{zone} no longer has a rule.", zone=zone))
    elif old.kind != new.kind:
        said.append(say("{zone} has a new rule.", zone=zone))
    elif new.kind == "slow" and old.pace != new.pace:
        paces = {"now": round(100 * new.pace), "before": round(100 * old.pace)}
        said.append(
            say("{zone} is now crossed at {now}% of full speed, not {before}%.", zone=zone, **paces)
        )
    return joined(" ", map(capital, said))
