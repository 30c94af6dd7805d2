"""How often a training calls simulated people ready. It prints what `pps simulate` would.

SHARED is a folder with Nav2's `maps/` and route graphs. The tutor was tuned on lower seeds.
"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from route_sites import with_zones

from pps_core import load_task
from pps_core.domains.routes.starter import RouteStarter, write_route_site
from pps_core.simulation import verdicts
from pps_core.simulation.learners.traits import ON_ROUTES
from pps_core.simulation.teachers import Teacher

FIRST_SEED = 800_000
ROOT = Path(__file__).parents[1]
LEARNERS = (
    "already_right several_mistakes slow never_learns never_learns_two never_learns_own_idea"
    " fades_after_2 fades_after_4 fades_after_6 fades_after_10 copies parrots tosses_a_coin guesses"
)


def _graph(shared: Path, out: Path) -> Path:
    graph = shared / "nav2/warehouse_graph.geojson"
    return write_route_site(RouteStarter(shared / "maps/warehouse.yaml", graph=graph), out)


SITES: dict[str, Callable[[Path, Path], Path | str]] = {
    "depot": lambda shared, out: with_zones(shared / "maps", "depot", 24, FIRST_SEED, out, False),
    "warehouse": lambda shared, out: with_zones(shared / "maps", "warehouse", 0, 0, out),
    "graph": _graph,
    "three": lambda shared, out: with_zones(shared / "maps", "depot", 3, FIRST_SEED, out, False),
    "taxi": lambda *_: ROOT / "examples/taxi/task.yaml",
    "operator": lambda *_: "warehouse_2",
}


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--shared", type=click.Path(path_type=Path), default=ROOT.parent / "shared")
@click.option("--runs", default=20, help="People of each kind on each site.")
@click.option("--learner", "kinds", multiple=True, default=LEARNERS.split())
@click.option("--jobs", default=-1, help="Processes; -1 is one for each core.")
@click.argument("sites", type=click.Choice(list(SITES)), nargs=-1)
def main(
    shared: Path, runs: int, kinds: tuple[str, ...], jobs: int, sites: tuple[str, ...]
) -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + runs)
    with TemporaryDirectory() as scratch:
        for site in sites or SITES:
            task = load_task(SITES[site](shared, Path(scratch, site)), allow_code=True)
            possible = [kind for kind in kinds if task.domain == "route" or kind not in ON_ROUTES]
            results = verdicts.compare(task, [Teacher.parse("trace")], possible, seeds, jobs)
            print(
                f"\n{site}: {len(task.zone_summaries())} zones{verdicts.table(results)}", flush=True
            )


if __name__ == "__main__":
    main()
