"""`pps infer`: tell which candidate policy a log shows."""

import json
from pathlib import Path

import click
import numpy as np

from pps_core.cli._shared import allow_code_option
from pps_core.discrete.captions import examples
from pps_core.discrete.task import Task
from pps_core.domains.registry import load_policy
from pps_core.inference.candidates import Inference, infer
from pps_core.inference.logs import ActionLog, read_log
from pps_core.likelihood import RULES

LISTED = 5  # candidates, and lines of the log


@click.command(context_settings={"show_default": True})
@click.argument("name", metavar="TASK")
@click.argument("path", metavar="LOG.csv", type=click.Path(path_type=Path))
@click.option(
    "--rule",
    type=click.Choice(list(RULES), case_sensitive=False),
    help="Model actions from their values.  [default: each candidate's own policy]",
)
@click.option(
    "--memory",
    default=1.0,
    help="The weight that a row keeps with each later one; at 0.95 about the last 20 count.",
)
@click.option("--slip", default=0.3, help="The highest share of the actions that may be random.")
@click.option("--json", "as_json", is_flag=True, help="Print every candidate, as JSON.")
@allow_code_option
def command(
    name: str,
    path: Path,
    rule: str | None,
    memory: float,
    slip: float,
    as_json: bool,
    allow_code: bool,
) -> None:
    """Tell which candidate policy a logged robot or person follows.

    LOG.csv has a row for each action, oldest first. Its columns are `action`, a number or a label,
    and either `state`, a number, or on a floor `x` and `y`, with `facing` if the robot has a
    heading and `present` (as fire+debris) if goals come and go.
    """
    task = load_policy(name, allow_code)
    log = read_log(path, task)
    if log.ignored:
        note = f"Left out, as no action is chosen in their states: {_lines(log.ignored)}."
        click.echo(note, err=True)
    found = infer(task, log.states, log.actions, rule, memory, slip)
    click.echo(_json(task, log, found) if as_json else _text(task, log, found, slip))


def _text(task: Task, log: ActionLog, found: Inference, slip: float) -> str:
    ranked = np.argsort(-found.posterior, kind="stable")
    best, unexplained = ranked[0], [log.lines[row] for row in found.unexplained]
    equals = np.count_nonzero(found.posterior >= found.posterior[best] * (1 - 1e-6))
    if not found.fits:
        verdict = f"None fits: even the likeliest misses more than {slip:.0%} slips would explain."
    elif equals > 1:
        verdict = f"The log cannot tell {equals} candidates apart; log states where they differ."
    else:
        verdict = f"Likeliest: {task.names[best]} ({task.descriptions[best]})."
    lines = [verdict, "", "posterior  agreement  candidate"]
    for k in ranked[:LISTED]:
        mark = "  (the robot)" if k == task.robot else ""
        lines.append(f"{found.posterior[k]:9.3f}  {found.agreement[k]:9.0%}  {task.names[k]}{mark}")
    if len(rest := ranked[LISTED:]):
        lines.append(f"{found.posterior[rest].sum():9.3f}  {'':9}  the other {len(rest)}")
    count = len(log.states)
    summary = f"{task.names[best]} explains {count - len(unexplained)} of {count} actions"
    lines += ["", summary + (f", but not {_lines(unexplained)}." if unexplained else ".")]
    return "\n".join(lines)


def _json(task: Task, log: ActionLog, found: Inference) -> str:
    record = {
        "fits": found.fits,
        "posterior": dict(zip(task.names, found.posterior.tolist(), strict=True)),
        "agreement": dict(zip(task.names, found.agreement.tolist(), strict=True)),
        "unexplained_lines": [log.lines[row] for row in found.unexplained],
    }
    return json.dumps(record, indent=1)


def _lines(numbers: list[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {examples(numbers[:LISTED], len(numbers))}"
