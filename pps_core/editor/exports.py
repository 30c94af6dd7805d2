"""Makes the masks that hold a route task's zones, such that they read back as the same task."""

from dataclasses import dataclass

from pps_core.domains.routes.rasters import Rasters, read_rasters
from pps_core.editor import masks
from pps_core.editor.routes import RouteDraft
from pps_core.errors import InputError
from pps_core.maps import lines

TRIES = 3


@dataclass(frozen=True, eq=False)
class Export:
    draft: RouteDraft
    ground: Rasters  # with the masks to write
    kinds: list[str]  # of those that differ from the draft's files
    lifted: list[str]  # the regions that became typed zones

    def files(self, kinds: list[str]) -> dict[str, bytes]:
        each = (masks.mask_files(self.ground, kind) for kind in kinds)
        return {name: content for files in each for name, content in files.items()}


def is_outdated(draft: RouteDraft) -> bool:
    """Whether the map or a mask has changed on the disk since it was read, or is gone."""
    try:
        now, then = read_rasters(draft.document), draft.stored.ground
    except InputError:
        return True
    return not all(masks.same(now, then, kind) for kind in ("occupancy", *masks.KINDS))


def exported(draft: RouteDraft) -> Export:
    """A mask cannot tell a zone from a region that it touches, so such a region becomes a zone."""
    stored, lifted = draft.stored.ground, []
    if draft.faults:
        raise InputError("fix the entries that are marked in red before saving masks")
    draft = draft.unsimplified()
    typed = draft.typed()
    if partly := [z for z in draft.hidden() if not masks.covers(typed, z, draft.ground)]:
        draft = draft.lifted(partly)
        lifted += [zone.name for zone in draft.typed()[len(typed) :]]
    draft = draft.bare()
    for _ in range(TRIES):
        ground = masks.painted(draft.ground, draft.site.site, draft.typed())
        back = {(zone.rule, zone.boxes, zone.pace) for zone in ground.regions}
        regions = draft.regions()
        if not (lost := [z for z in regions if (z.rule, z.boxes, z.pace) not in back]):
            break
        lifted += [regions[region].name for region in lost]
        draft = draft.lifted(lost)
    softened = masks.with_soft_edges(draft.ground, ground, stored, draft.stored.zones)
    if not all(masks.same(softened, draft.ground, kind) for kind in masks.KINDS):
        draft = RouteDraft(draft.document, softened, draft.stored)
        ground = masks.painted(softened, draft.site.site, draft.typed())
    _check(draft, RouteDraft(draft.document, ground))
    changed = [kind for kind in masks.KINDS if not masks.same(ground, stored, kind)]
    for kind in changed:
        if ground.robot.switched_off(kind):
            raise InputError(f"the parameters switch the {kind} filter off; switch it on first")
    return Export(draft, ground, changed, lifted)


def _check(draft: RouteDraft, back: RouteDraft) -> None:
    if back.site.site.fingerprint == draft.site.site.fingerprint:
        return
    known = {(zone.rule, zone.boxes) for zone in draft.site.site.zones}
    strays = [zone for zone in back.site.site.zones if (zone.rule, zone.boxes) not in known]
    where = [f" near {lines.named(zone.corners(draft.floor).mean(axis=0))}" for zone in strays]
    raise InputError(
        f"as masks, these zones would be read back as others{''.join(where[:1])}, so nothing was"
        " saved. A mask that is mostly grey means lanes: keep avoided zones to under half of the"
        " floor, and lanes too"
    )
