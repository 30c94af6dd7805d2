"""The pages that tell a trainee what the robot does near them."""

from collections.abc import Sequence

from pps_core.domains.routes.nearby import closeups
from pps_core.domains.routes.nearby.conduct import Conduct
from pps_core.domains.routes.nearby.encounters import Encounter
from pps_core.language import paragraphs, say
from pps_core.scene import CloseUp, Note
from pps_core.teachable import Fact, Page

UNCERTIFIED = say("All this is what its software does. It is no certified safety function.")


def with_zones(conduct: Conduct, motion: str) -> CloseUp:
    encounter = Encounter.of(conduct, motion)
    return closeups.moving(encounter, shapes=closeups.zones(encounter))


def briefing(conduct: Conduct, facts: Sequence[Fact]) -> list[Page]:
    truths = {fact.name: fact.truth for fact in facts}

    def page(title: str, scene: CloseUp, names: str, *more: str) -> Page:
        told = (truths.get(f"near: {name}", "") for name in names.split(", "))
        return Page(title, Note(paragraphs(*told, *more)), closeup=scene)

    ahead = with_zones(conduct, "forwards")
    stuck = closeups.stuck(conduct) if conduct.recoveries else closeups.restarting(conduct)
    return [
        page(say("Near the robot"), ahead, "forwards, backwards, sensors", UNCERTIFIED),
        page(say("When it turns or is stuck"), stuck, "turning, stuck"),
        page(say("On its way"), closeups.blocked(conduct, True), "speed, blocked aisle, docks"),
    ]
