"""A study's results as one HTML page that needs no other file and runs no script."""

import math
from datetime import datetime, timezone
from pathlib import Path

import jinja2

from pps_core.study.analysis import dataset
from pps_core.study.analysis.measures import QUIZ
from pps_core.study.analysis.report import drawings, figures, statistics
from pps_core.study.analysis.report.readiness import of_crew
from pps_core.study.analysis.report.results import Results

NO_VALUE = "\N{EN DASH}"


def report(data: Path) -> str:
    """Safe while a server runs. Pilots are left out, and bots are reported apart from people."""
    with dataset.opened(data) as archive:
        results = {role: Results(archive.study, role) for role in ("participant", "bot")}
        for member in archive.members:
            if member.role in results:
                results[member.role].add(archive.record(member))
        if archive.study.training:
            judged, crew = results["participant"].readiness, archive.crew()
            judged.update({task: of_crew(crew, each) for task, each in judged.items()})
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        mean=statistics.mean, spread=statistics.spread, number=_number, estimate=_estimate, p=_p
    )
    templates.globals.update(drawings=drawings, figures=figures, QUIZ=QUIZ)
    return templates.get_template("page.html.jinja").render(
        study=archive.study,
        versions=archive.versions,
        people=results["participant"],
        bots=results["bot"],
        pilots=sum(member.role == "pilot" for member in archive.members),
        now=datetime.now(timezone.utc),
    )


def _number(value: float, digits: int = 1) -> str:
    if math.isnan(value):
        return NO_VALUE
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "\N{MINUS SIGN}")


def _estimate(estimate: statistics.Estimate, digits: int = 1) -> str:
    value, low, high = (_number(number, digits) for number in vars(estimate).values())
    return value if math.isnan(estimate.low) else f"{value} [{low}, {high}]"


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else _number(value, 3)
