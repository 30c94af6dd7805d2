"""What a behaviour tree does when the robot is stuck, and whether it plans again."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pps_core.domains.routes.nearby.conduct import Recovery
from pps_core.errors import InputError
from pps_core.files.text import read_text

DEFAULT_NAME = "navigate_to_pose_w_replanning_and_recovery.xml"
MAX_BYTES, MAX_DEPTH, MAX_NODES = 1_000_000, 100, 10_000
PORTS = {  # the size and the speed of each move, with the defaults of Nav2's code
    "Spin": (("spin_dist", 1.57), ("", 0.0)),
    "Wait": (("wait_duration", 1.0), ("", 0.0)),
    "BackUp": (("backup_dist", 0.15), ("backup_speed", 0.025)),
    "DriveOnHeading": (("dist_to_travel", 0.15), ("speed", 0.025)),
}
TICKED_AGAIN = {  # whether what lies under each is run again on the way; None if only at times
    **dict.fromkeys(["RateController", "SpeedController", "PipelineSequence"], True),
    **dict.fromkeys(["GoalUpdatedController", "SingleTrigger", "RunOnce"], False),
    "DistanceController": None,
}
RETRYING = "RecoveryNode", "RetryUntilSuccessful"
HARMLESS = re.compile(  # Nav2's leaves that do not move the robot, or only along its path
    "(Clear|Is|Are|Would|Goal|Global|Compute|Follow|Smooth|Truncate|Remove|Get|Path|Cancel|Always"
    "|Validate|Check|Time|Distance|Transform|Initial|Set|Script|Concatenate|Dock|Undock)|.*Selector$"
)


@dataclass(frozen=True)
class Tree:
    recoveries: tuple[Recovery, ...]  # in the order in which they are tried
    replans: bool | None  # None if the tree does not settle it
    unknown: tuple[str, ...] = field(default=(), repr=False)  # what is not modelled


def default_tree(humble: bool) -> Tree:
    back = Recovery("BackUp", 0.3, 0.05 if humble else 0.15)
    return Tree((Recovery("Spin", 1.57), Recovery("Wait", 5.0), back), True)


def read_tree(path: Path) -> Tree:
    """BehaviorTree.CPP's XML, of format 3 or 4."""
    text = re.sub(r"(?s)<!--.*?-->|<\?.*?\?>", _blank, read_text(path, MAX_BYTES))  # as tinyxml2
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: this is not XML ({error}); give the behaviour tree") from None
    trees = {tree.get("ID"): tree for tree in root.iter("BehaviorTree")}
    if not trees:
        raise InputError(f"{path}: there is no <BehaviorTree> in it; give the behaviour tree")
    main = trees.get(root.get("main_tree_to_execute"), next(iter(trees.values())))
    recoveries, plans = [], []
    unknown: list[str] = []
    for count, (name, leaf, above) in enumerate(_leaves(main, trees, ())):
        if count > MAX_NODES or len(above) > MAX_DEPTH:
            raise InputError(f"{path}: its subtrees never end; see that none holds itself")
        if name in PORTS:
            recoveries.append(_recovery(name, leaf, unknown))
        elif name.startswith("ComputePath"):
            plans.append(_is_run_again(above))
        elif name.startswith("Compute"):  # the route server, whose rerouting is not in the tree
            plans.append(None)
        elif not HARMLESS.match(name):
            unknown.append(leaf.get("ID", name))
    replans = any(plans) or (None if None in plans or unknown or not plans else False)
    return Tree(tuple(recoveries), replans, tuple(dict.fromkeys(unknown)))


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _name(node: Element) -> str:
    generic = node.tag in ("Action", "Condition", "Control", "Decorator")
    return node.get("ID", node.tag) if generic else node.tag


def _leaves(
    parent: Element, trees: dict[str | None, Element], above: tuple[Element, ...]
) -> Iterator[tuple[str, Element, tuple[Element, ...]]]:
    for node in parent:
        inner = trees.get(node.get("ID") if node.tag.startswith("SubTree") else node.tag, node)
        if len(inner) and len(above) <= MAX_DEPTH:
            yield from _leaves(inner, trees, (*above, node))
        else:
            yield _name(node), node, above


def _is_run_again(above: tuple[Element, ...]) -> bool | None:
    """Either on the way, or because it is tried again when the controller fails."""
    for node in above:
        follows = any(_name(inner) == "FollowPath" for inner in node.iter())
        if _name(node) in RETRYING and follows and node.get("number_of_retries") != "0":
            return True
    gates = [TICKED_AGAIN[name] for name in map(_name, above) if name in TICKED_AGAIN]
    if not gates:
        plain = all(_name(node) in ("Sequence", *RETRYING) for node in above)
        return False if plain else None
    return False if False in gates else None if None in gates else True


def _recovery(name: str, leaf: Element, unknown: list[str]) -> Recovery:
    numbers = []
    for port, default in PORTS[name]:
        try:
            if not math.isfinite(number := float(leaf.get(port, default))):
                raise ValueError
        except ValueError:  # as {distance}, which is set while it runs
            number = 2 * default
            unknown.append(f"the `{port}` of {name}")
        numbers.append(number)
    size, speed = numbers
    if name == "DriveOnHeading" and size < 0:
        name = "BackUp"
    return Recovery(name, size if name == "Spin" else abs(size), abs(speed))
