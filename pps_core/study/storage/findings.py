"""What the log says of one person's mistakes, for the console, the export and the report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pps_core.maps import lines
from pps_core.scene import Floor
from pps_core.study.messages import Step
from pps_core.study.records import Pitfall, Refresher, TaskSummary, Turn

LIKELY = (
    0.5  # the probability after a wrong move at which a mistake counts as found, if uncorrected
)


@dataclass(frozen=True)
class Found:
    name: str  # of the candidate
    description: str
    step: int  # whose answer first showed it
    corrections: int
    status: str  # corrected or remaining


def found_mistakes(
    turns: Sequence[Turn], task: str, descriptions: Mapping[str, str]
) -> list[Found]:
    """Each mistake about the policy taught last. Only a later answer shows one corrected."""
    assessed = [t for t in turns if t.basis.task == task and t.reply and t.reply.assessment]
    assessed = [turn for turn in assessed if turn.basis.taught == assessed[-1].basis.taught]
    corrections = Counter(name for turn in assessed for name in turn.basis.corrects)
    first: dict[str, int] = {}
    remaining: set[str] = set()
    for turn in assessed:
        reply = turn.reply
        assert reply and reply.assessment
        held, shown, gone = reply.assessment.mistakes, set[str](), set[str]()
        if reply.finding:
            shown, gone = set(reply.finding.shows), set(reply.finding.refutes)
        elif reply.score == 0:
            shown = {name for name in held if held[name] >= LIKELY or name in corrections}
        elif reply.score == 1:
            gone = remaining
        first |= {name: turn.step.number for name in sorted(shown) if name not in first}
        remaining = set() if reply.assessment.mastered else remaining - (gone - set(held)) | shown
    return [
        Found(
            name,
            descriptions.get(name, name),
            step,
            corrections[name],
            "remaining" if name in remaining else "corrected",
        )
        for name, step in first.items()
    ]


def pitfalls(
    turns: Sequence[Turn], tasks: Mapping[str, TaskSummary], refresher: Refresher | None
) -> Iterator[tuple[Pitfall, bool]]:
    """Each mistake that one lesson found, and whether it was corrected."""
    added = {(p.task, p.name): p for p in refresher.added} if refresher else {}
    for task, summary in tasks.items():
        zones = {name: zone.name for zone in summary.zones for name in zone.mistakes}
        for found in found_mistakes(turns, task, summary.descriptions):
            usual = Pitfall(task, zones.get(found.name, ""), found.name, found.description)
            yield added.get((task, found.name), usual), found.status == "corrected"


def situation(step: Step, floor: Floor | None) -> str:
    """Where a step is set, in a few words."""
    if step.start and step.goal:
        return f"From {lines.named(step.start)} to {lines.named(step.goal)} m"
    if not step.frames:
        return ""
    robot, caption = step.frames[0].robot, step.frames[0].caption.rstrip(".")
    if not (floor and robot):
        return caption
    return f"At {lines.named(floor.to_map(robot.column, robot.row))} m" + f" ({caption})" * bool(
        caption
    )
