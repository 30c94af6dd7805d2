"""A task from a bank's task file. It runs no code, and unpickles nothing."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pps_core.discrete.bank import Bank, Rows
from pps_core.discrete.candidates import Candidates
from pps_core.discrete.dynamics import Dynamics
from pps_core.domains.bank import fairness, mistakes, rules
from pps_core.domains.bank.guide import BankGuide
from pps_core.domains.bank.mistakes import Expectation
from pps_core.domains.bank.recorded import RESERVED, Recorded
from pps_core.domains.bank.task import BankTask
from pps_core.files import Document, load_schema
from pps_core.language import written
from pps_core.scene import Choice
from pps_core.spelling import match, one_of

SCHEMA = load_schema(Path(__file__).with_name("bank.schema.yaml"))
RULES = 12
HELD_OUT = 5  # by default, one episode in this many
LONGEST_GAP = 3.0  # seconds of a run that may pass between two of its situations


def bank_task(document: Document, allow_code: bool = False) -> BankTask:
    """Candidate 0 is the agent. The files that the task file names lie beside it."""
    document = document.typed(SCHEMA)
    data = document.data
    labels = [written(label) for label in data["actions"]]
    recorded = Recorded.read(document.file("situations"), labels)
    bank, columns = _bank(document, recorded)
    robot, values = recorded.actions("action"), recorded.values()
    states, held_out, remarks = _fair_situations(document, bank, recorded.situations, robot, values)
    expected = list(_rivals(document, recorded))
    most = data.get("rules", 0 if expected else RULES)
    summary = rules.fit(bank.features[states], robot[states], most)
    if summary:
        expected += mistakes.about_rules(bank, states, robot, summary, labels)
        right = rules.predicted(summary, bank.features) == robot
        unseen = f", and {right[held_out].mean():.0%} of those held out" if len(held_out) else ""
        remarks.append(
            f"{len(summary)} generated rules give the agent's action in"
            f" {right[states].mean():.0%} of the lesson's situations{unseen}; someone who is ready"
            " knows these rules, and may not know their exceptions"
        )
    elif most:
        expected += mistakes.about_habits(bank, recorded.situations, states, robot, labels)
        remarks.append("no feature explains the actions, so mistakes are about changes of action")
    with document.blaming("readings"):
        readings = [columns.index(one_of("feature", n, columns)) for n in data.get("readings", ())]
    held_out = fairness.balanced_order(bank, held_out, robot)
    facts = bank.pictures, bank.seconds, bank.lead_up, held_out.tolist()
    digest = hashlib.sha256(repr(facts).encode() + (b"" if values is None else values.tobytes()))
    bank = replace(
        bank,
        readings=tuple(readings if "readings" in data else mistakes.used(summary)),
        held_out=held_out,
        digest=digest.hexdigest(),
        remarks=tuple(remarks),
    )
    policies = [robot, *(each.actions for each in expected)]
    candidates = Candidates.from_actions(policies, robot, len(labels))
    introduction = written(data.get("introduction"))
    task = BankTask(
        _dynamics(bank, recorded.situations, states, len(labels)),
        candidates,
        robot=0,
        states=states,
        names=("robot", *(each.name for each in expected)),
        descriptions=("knows what the robot does", *(each.description for each in expected)),
        choices=tuple(map(Choice, labels)),
        view=bank,
        title=data.get("title", document.path.resolve().parent.name),
        values=None if values is None else partial(_values, candidates, values),
        make_guide=partial(BankGuide, replace(bank, media={}), summary, introduction),
    ).distinct()
    if len(task.names) == 1:
        fix = "record more situations, more features, or a rival that acts otherwise"
        raise document.error((), f"there is no mistake to teach; {fix}")
    return replace(task, merged=tuple(pair for pair in task.merged if pair[0].startswith("rival ")))


def _bank(document: Document, recorded: Recorded) -> tuple[Bank, list[str]]:
    """With nothing held out yet, and the column of each feature."""
    data, known = document.data, [n for n in recorded.table.columns if not RESERVED.fullmatch(n)]
    names = {}
    for column, name in data.get("features", {n: n.replace("_", " ") for n in known}).items():
        with document.blaming("features", column):
            names[one_of("column", column, known)] = written(name)
    pictures, media = recorded.pictures(document.file("pictures"))
    features, seconds = recorded.features(list(names)), data["seconds"]
    lead_up = max(round(data["lead_up"] / seconds), bool(data["lead_up"]))
    shown = pictures, media, recorded.episodes, features, tuple(names.values()), seconds, lead_up
    return Bank(*shown), list(names)


def _fair_situations(
    document: Document, bank: Bank, situations: Rows, robot: NDArray, values: NDArray | None
) -> tuple[Rows, Rows, list[str]]:
    """The fair situations of the lesson, those that are held out, and what to remark on."""
    data, count = document.data, bank.episodes[-1] + 1
    spared = data.get("held_out", -(-count // HELD_OUT) if count > 1 else 0)
    if spared >= count:
        raise document.error(["held_out"], f"there are {count:,} episodes; leave some to teach")
    rows = situations[np.diff(bank.episodes, prepend=-1)[situations] == 0]  # each has a lead-up
    clear = ~fairness.wavering(bank.features[rows], robot[rows]) | (data.get("margin") == 0)
    why = "the agent chose otherwise in nearly the same situation"
    if values is not None:
        leads = fairness.leads(values[rows], robot[rows])
        clear &= leads > (margin := data.get("margin", fairness.usual_margin(leads)))
        why += f", or its action's value leads by no more than the `margin` of {margin:.3g}"
    fair = fairness.distinct(bank, rows[clear], robot)
    states, held_out = np.split(fair, [np.count_nonzero(bank.episodes[fair] < count - spared)])
    left = (
        f"of {len(situations):,} situations, {len(states):,} are taught, and {len(held_out):,} are"
        f" held out in the last {spared:,} of {count:,} episodes. Never asked about:"
        f" {np.count_nonzero(~clear):,} where {why}, and"
        f" {len(situations) - len(fair) - np.count_nonzero(~clear):,} that repeat another or have"
        " no lead-up"
    )
    if not len(states):
        raise document.error(["situations"], f"there is no fair question: {left}")
    remarks = [left]
    for action in np.setdiff1d(robot[situations], robot[states]):
        times, label = np.sum(robot[situations] == action), written(data["actions"][action])
        remarks.append(
            f'the agent chooses "{label}" in {times:,} situations, and none of them is taught;'
            " record more, or set `margin: 0`"
        )
    if values is None:
        remarks.append("without the agent's values HIGHLIGHTS cannot run, and close calls may pass")
    return states, held_out, remarks


def _rivals(document: Document, recorded: Recorded) -> Iterator[Expectation]:
    for given, sentence in document.data.get("rivals", {}).items():
        if not (name := match(f"rival {given}", recorded.table.columns)):
            raise document.error(["rivals", given], f"the table has no column 'rival {given}'")
        yield Expectation(name.replace("_", " "), sentence, recorded.actions(name))


def _dynamics(bank: Bank, situations: Rows, states: Rows, n_actions: int) -> Dynamics:
    """Each state leads to the next of its episode, if that comes soon. If not, the run ends."""
    last = bank.episodes.searchsorted(bank.episodes[states], "right") - 1
    soon = np.minimum(last, states + max(round(LONGEST_GAP / bank.seconds), 1))
    following = np.append(states[1:], len(bank.episodes))
    ends = np.append(situations, len(bank.episodes))[situations.searchsorted(states, "right")]
    successors = np.arange(len(bank.episodes))
    successors[states] = np.where(following <= soon, following, np.minimum(ends, soon))
    return Dynamics.from_next_states(np.repeat(successors[:, None], n_actions, axis=1))


def _values(candidates: Candidates, values: NDArray, candidate: int) -> NDArray[np.float64]:
    """The agent's own. For another candidate, its action changes places with the agent's."""
    ours, theirs, rows = candidates.policy(0), candidates.policy(candidate), np.arange(len(values))
    swapped = values.copy()
    swapped[rows, ours], swapped[rows, theirs] = values[rows, theirs], values[rows, ours]
    return swapped
