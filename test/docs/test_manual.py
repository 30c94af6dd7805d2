"""The manual's examples, run as a reader would: page by page, from an empty folder."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import yaml
from bags.recorder import drive, record, tf
from click.testing import CliRunner
from PIL import Image
from serving import Server

from pps_core import load_task
from pps_core.cli import main
from pps_core.study.definition.loader import load_study

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
PAGES["benchmarks"] = ROOT / "benchmarks/README.md"
PAGES |= {name: ROOT / name for name in ("CHANGELOG.md", "CONTRIBUTING.md")}
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:\w*\$ )?pps (.*)", re.MULTILINE)
# What a page takes for granted.
SITE = "init --map depot.yaml --keepout depot_keepout.yaml --out site"
BEFORE = {"analysis.md": "serve paper", "crew.md": SITE, "routes.md": SITE}


def write_depot():
    """An empty hall, with masks and parameters, of the size and the names of Nav2's depot."""
    hall, mask = np.pad(np.full((150, 298), 254), 2), np.full((154, 302), 254)
    speed = mask.copy()
    mask[22:76, 165:179], speed[84:136, 143:276] = 0, 128
    costmap = {"ros__parameters": {"robot_radius": 0.22}}
    Path("nav2_params.yaml").write_text(yaml.safe_dump({"global_costmap": costmap}))
    for name, pixels in (("depot", hall), ("depot_keepout", mask), ("depot_speed", speed)):
        Image.fromarray(np.uint8(pixels)).save(f"{name}.pgm")
        keys = {"image": f"{name}.pgm", "resolution": 0.1, "origin": [0, 0, 0], "negate": 0}
        keys |= {"occupied_thresh": 0.65, "free_thresh": 0.196}
        keys |= {"mode": "scale"} if pixels is speed else {}
        Path(f"{name}.yaml").write_text(yaml.safe_dump(keys))


def pps(*arguments):
    """What a command prints. It runs in this process, which saves importing PPS each time."""
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"pps {shlex.join(arguments)}: {result.output}"
    return result.stdout


def serve_a_bot(*arguments):
    """`pps serve`, but on loopback and on free ports."""
    options = main.get_command(None, "serve").make_context("serve", list(arguments)).params
    study = options["study"]
    server = Server(Path("server"), study, *["--allow-code"] * options["allow_code"])
    name = load_study(study, allow_code=options["allow_code"]).name
    server.data = options["data"] or Path("pps-data", name)
    try:
        pps("bots", server.start().url)
    finally:
        server.kill()


def run_command(line, shared_server):
    name, *arguments = shlex.split(line, comments=True)
    if name == "serve":
        return serve_a_bot(*arguments)
    if name == "bots":
        arguments[0] = shared_server("quick").url
    if name == "compare":
        route = load_task(arguments[0]).route((3, 10), (27, 10))
        for bag in arguments[1:]:
            record(Path(bag), tf(drive([route])))
    return pps(name, *arguments)


def use_yaml(page, text):
    keys = yaml.safe_load(text)
    if "global_costmap" in keys:
        task = Path("site/task.yaml")
        assert any("filter" in caveat for caveat in load_task(task).caveats)
        Path("site/filters.yaml").write_text(text)
        robot = {"robot": {"params": ["nav2_params.yaml", "filters.yaml"]}}
        task.write_text(yaml.safe_dump(yaml.safe_load(task.read_text()) | robot))
        assert not any("filter" in caveat for caveat in load_task(task).caveats)
    elif page in ("own-robot.md", "grid-robot.md"):
        task = Path("site/task.yaml")
        task.write_text(yaml.safe_dump(yaml.safe_load(task.read_text()) | keys))
        assert ("old main aisle" in load_task(task).names) == ("previous" in keys)
    elif page == "near-the-robot.md":
        file = Path("site/study.yaml" if "questions" in keys else "site/task.yaml")
        file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | keys))
        [name] = (entry["name"] for entries in keys.values() for entry in entries)
        assert load_study("site/study.yaml").tasks["site"].facts[-1].name.endswith(name)
    elif page in ("study.md", "serving.md"):
        Path("example.yaml").write_text(text)
        serve_a_bot("example.yaml")
    else:
        assert list(keys["/**"]) == ["ros__parameters"]


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(PAGES[p].read_text())])
def test_examples_run(page, tmp_path, monkeypatch, shared_server):
    monkeypatch.chdir(tmp_path)
    write_depot()
    if page in BEFORE:
        run_command(BEFORE[page], shared_server)
    names, printed = {}, ""
    for language, text in BLOCK.findall(PAGES[page].read_text()):
        if language == "python":
            exec(text, names)
        elif language == "yaml":
            use_yaml(page, text)
        elif language == "text":  # output, whose counts are those of the real map
            for line in text.splitlines():
                assert line.lstrip(" 0123456789,") in printed
        else:
            printed = "".join(run_command(c, shared_server) or "" for c in COMMAND.findall(text))


@pytest.mark.parametrize("page", PAGES)
def test_commands_in_the_text_have_those_options(page):
    text = BLOCK.sub("", PAGES[page].read_text())
    for name, rest in re.findall(r"`pps\s+(\w+)([^`]*)`", text):
        options = {flag for option in main.get_command(None, name).params for flag in option.opts}
        assert set(re.findall(r"--[\w-]+", rest)) <= options | {"--help"}, f"pps {name}{rest}"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        path = PAGES[page].parent / (target or PAGES[page].name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def test_every_page_and_every_command_is_in_the_readme():
    readme = PAGES["README.md"].read_text()
    missing = [name for name, page in PAGES.items() if f"({page.relative_to(ROOT)})" not in readme]
    assert missing == ["README.md"]
    assert [name for name in main.list_commands(None) if f"pps {name}" not in readme] == []
