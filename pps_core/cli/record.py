"""`pps record`: run an agent in a Gymnasium environment, and write a task that teaches it."""

import shlex
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click
import yaml
from tqdm import tqdm

from pps_core.domains.bank import names
from pps_core.domains.bank.policies import Function
from pps_core.domains.bank.recorder import Agent, Recorder
from pps_core.domains.bank.writer import write_bank
from pps_core.domains.table.gym import make_env
from pps_core.domains.table.imports import import_function, importing_from
from pps_core.errors import InputError

CODE = "FILE.py:FUNCTION"


def _words(context: click.Context, option: click.Parameter, text: str | None) -> list[str]:
    words = [word.strip() for word in text.split(",")] if text else []
    if "" in words or len(set(words)) < len(words):
        raise click.BadParameter("give names that differ, with commas between them")
    return words


def _settings(context: click.Context, option: click.Parameter, text: str) -> dict[str, Any]:
    try:
        if isinstance(settings := yaml.safe_load(text), dict):
            return settings
    except yaml.YAMLError:
        pass
    raise click.BadParameter("write them as '{enable_wind: true, gravity: -9}'")


@click.command(context_settings={"show_default": True})
@click.argument("env_id")
@click.option(
    "--policy",
    required=True,
    metavar=CODE,
    help="From an observation, and any `state`, to an action or to all the action values.",
)
@click.option(
    "--reset", metavar=CODE, help="Called before each episode, to clear a policy's state."
)
@click.option(
    "--first-action",
    type=int,
    help="The policy's number for the first action.  [default: the environment's]",
)
@click.option("--values", metavar=CODE, help="The agent's action values or probabilities.")
@click.option(
    "--rival",
    "rivals",
    type=(str, str),
    multiple=True,
    metavar=f"{CODE} SENTENCE",
    help='Another policy, and what completes "This person ...". Repeat for each.',
)
@click.option("--features", metavar=CODE, help="From an observation to numbers by name.")
@click.option("--feature-names", callback=_words, metavar="A,B,...", help="One for each number.")
@click.option("--actions", callback=_words, metavar="A,B,...", help="The words on the buttons.")
@click.option("--options", callback=_settings, default="{}", help="For the environment, as YAML.")
@click.option(
    "--wrap", metavar=CODE, help="From the environment to the one, or the VecEnv, that it knows."
)
@click.option("--situations", type=click.IntRange(20, 100_000), default=1000, help="How many.")
@click.option(
    "--every",
    type=click.IntRange(1, 1000),
    help="Steps between situations.  [default: half a second; each step of a slow environment]",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="The same gives the same bank.")
@click.option("--allow-code", is_flag=True, help="Let it import the code that the options name.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder to write.",
)
def command(
    env_id: str,
    rivals: tuple[tuple[str, str], ...],
    feature_names: list[str],
    actions: list[str],
    options: dict[str, Any],
    situations: int,
    first_action: int | None,
    every: int | None,
    seed: int,
    allow_code: bool,
    out: Path,
    **code: str | None,
) -> None:
    """Record an agent with discrete actions, and write a task and a study for it.

    ENV_ID is a Gymnasium environment. The policy's file is imported first, and may register it.
    """
    if not allow_code:
        raise InputError(
            f"{code['policy']!r} names code to run; if you trust it, pass --allow-code"
        )
    with ExitStack() as stack:
        modules: dict[str, Any] = {}

        def load(name: str) -> Function:
            if not (source := name.rpartition(":")[0]):
                raise InputError(f"expected {CODE}, got {name!r}")
            stack.enter_context(importing_from(Path(source).parent))
            return import_function(name, Path(), modules)

        functions = {role: load(name) for role, name in code.items() if name}
        wrap = functions.pop("wrap", lambda env: env)
        labels = _labels([name for name, _ in rivals])
        others = {label: load(name) for label, (name, _) in zip(labels, rivals, strict=True)}
        agent = Agent(
            **functions, feature_names=feature_names, rivals=others, first_action=first_action
        )
        env = stack.enter_context(closing(make_env(env_id, options, "rgb_array", wrap)))
        recorder = Recorder(env, agent, every)
        if actions and len(actions) != recorder.count:
            got = len(actions)
            raise InputError(f"expected {recorder.count} names, one for each action; got {got}")
        sentences = {label: sentence for label, (_, sentence) in zip(labels, rivals, strict=True)}
        with tqdm(total=situations, unit="situation", leave=False) as bar:
            episodes = recorder.episodes(
                situations, seed, bar.update, lambda text: bar.write(f"Warning: {text}", sys.stderr)
            )
            words = actions or names.actions(recorder.env)
            task = write_bank(out, episodes, words, recorder.seconds, sentences, env_id)
    for remark in task.bank.remarks:
        click.echo(f"Note: {remark}")
    for dropped, kept in task.merged:
        click.echo(f"Warning: {dropped} acts just as {kept} does, and is left out", err=True)
    task_file, study = (shlex.quote(str(out / name)) for name in ("task.yaml", "study.yaml"))
    click.echo(
        f"Wrote {task_file} and {study}, with {len(task.names) - 1} possible mistakes.\n"
        f"See them:       pps check {task_file}\n"
        f"Teach someone:  pps serve {study}"
    )


def _labels(rivals: list[str]) -> list[str]:
    """Each rival's function name, with a number if another has it too."""
    found = [name.rpartition(":")[2] for name in rivals]
    return [f"{name} {n}" if found.count(name) > 1 else name for n, name in enumerate(found, 1)]
