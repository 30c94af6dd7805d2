"""`pps power`: the people that an effect needs, or the effect that a sample can detect."""

import math
from dataclasses import replace

import click

from pps_core.cli._shared import Number, allow_code_option
from pps_core.errors import InputError
from pps_core.study.analysis.power import MOST_PEOPLE, Family, families
from pps_core.study.definition.loader import load_study

USUAL = 0.2, 0.5, 0.8  # effects that are by convention small, medium and large


@click.command(context_settings={"show_default": True})
@click.argument("study", required=False)
@click.option(
    "--effect",
    type=Number(0.001, 1000),
    help="The difference to find, in standard deviations; or in points, with --sd.",
)
@click.option("--sd", type=Number(0.001, 1000), help="Of people's scores, as in a pilot's report.")
@click.option("--people", type=click.IntRange(2, MOST_PEOPLE), help="All those whom you recruit.")
@click.option("--within", is_flag=True, help="With no STUDY: two conditions, and not two arms.")
@click.option(
    "--correlation",
    type=Number(-0.99, 0.99),
    default=Family.correlation,
    help="Of one person's scores in two conditions.",
)
@click.option(
    "--comparisons",
    type=click.IntRange(1, 1000),
    help="How many share --alpha.  [default: as in the study's report]",
)
@click.option("--alpha", type=Number(1e-6, 0.4), default=0.05, help="Two-sided.")
@click.option("--power", type=Number(0.5, 0.999), default=0.8, help="The chance of finding it.")
@click.option(
    "--lost", type=Number(0, 0.9), default=0.0, help="The share who leave or fail checks."
)
@allow_code_option
def command(
    study: str | None,
    effect: float | None,
    sd: float | None,
    people: int | None,
    within: bool,
    correlation: float,
    comparisons: int | None,
    alpha: float,
    power: float,
    lost: float,
    allow_code: bool,
) -> None:
    """Say how many people an --effect needs, or which effect so many --people can detect.

    With both, it gives the power. STUDY is a study file or a built-in study, whose arms, orders and
    tests are the design.
    """
    if study and within:
        raise click.UsageError("the study gives the design; leave out --within, or the study")
    found = [Family(within, arms=1 if within else 2, orders=2 if within else 1)]
    if study and not (found := families(load_study(study, allow_code=allow_code))):
        raise InputError(
            f"{study} gives no test to two arms or in two conditions; add one, or leave the study"
            " out to plan for one comparison"
        )
    effects = [effect / (sd or 1)] if effect else USUAL
    for family in found:
        family = replace(family, correlation=correlation)
        family = replace(family, comparisons=comparisons or family.comparisons)
        click.echo(_heading(family, alpha))
        if not people:
            for size in effects:
                each = family.needed(size, alpha, power)
                click.echo(_line(family, size, sd, each, alpha, lost))
            continue
        if (each := int(people * (1 - lost) / family.arms + 1e-9)) < 2:
            raise InputError(f"{people} people leave fewer than 2 in an arm; give more")
        size = effects[0] if effect else family.detectable(each, alpha, power)
        click.echo(_line(family, size, sd, each, alpha, 0))


def _heading(family: Family, alpha: float) -> str:
    what = "Between arms, by t-tests"
    if family.within:
        what = f"Between conditions, by paired t-tests with a correlation of {family.correlation:g}"
    shared = f", shared by {family.comparisons} comparisons" * (family.comparisons > 1)
    return f"{what}; two-sided alpha {alpha:g}{shared}:"


def _line(
    family: Family, size: float, sd: float | None, each: int, alpha: float, lost: float
) -> str:
    effect = f"{size:.3g} SD" + (f" ({size * sd:.3g} points)" if sd else "")
    total, chance = each * family.arms, family.power(size, each, alpha)
    arms = f", {each:,} in each of {family.arms} arms" * (family.arms > 1)
    recruit = f" Recruit {math.ceil(total / (1 - lost) - 1e-9):,}." * bool(lost)
    return f"  {effect} is found with power {chance:.2f} if {total:,} people finish{arms}.{recruit}"
