import csv
import json
import re
from contextlib import closing

import pytest
from click.testing import CliRunner
from studies import play

from pps_core.cli import main
from pps_core.study.analysis.export import export
from pps_core.study.records import Event
from pps_core.study.runtime.engine import Engine


def tables(data, out, *options):
    result = CliRunner().invoke(main, ["export", "--data", str(data), "--out", str(out), *options])
    assert result.exit_code == 0, result.output
    found = {}
    for path in out.glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            found[path.stem] = list(csv.DictReader(file))
    return found


def column(rows, name, **where):
    return [row[name] for row in rows if where.items() <= row.items()]


@pytest.fixture
def exported(trial, tmp_path):
    return tables(trial.data, tmp_path)


def test_every_answer_is_one_row_with_its_value_as_sent(trial, exported):
    rows = [(r["participant"], int(r["step"]), json.loads(r["value"])) for r in exported["answers"]]
    expected = [
        (name.replace("=", "'=", 1), number, value)
        for name, values in trial.sent.items()
        for number, value in enumerate(values, start=1)
    ]
    assert json.dumps(rows) == json.dumps(expected)


def test_excel_gets_whole_text_no_formulas_and_real_numbers(exported, tmp_path):
    assert column(exported["survey"], "answer", field="remark")[:6] == [
        "Zoë 机器人",
        "'=1+1",
        '<img src=x onerror="alert(2)">',
        "-1",
        '\' @SUM(A1), "two"\nlines',
        "'-2+3",
    ]
    assert set(column(exported["survey"], "answer", field="age")) == {"-1.5"}
    assert (tmp_path / "participants.csv").read_bytes().startswith(b"\xef\xbb\xbfparticipant,")
    assert b"\n007," in (tmp_path / "participants.csv").read_bytes()


def test_the_codebook_explains_every_column(trial, tmp_path, exported):
    explained = {
        (row["table"], row["column"]) for row in exported.pop("codebook") if row["meaning"]
    }
    paths = [path for path in export(trial.data, tmp_path) if path.stem in exported]
    headers = {path.stem: path.read_text("utf-8-sig").splitlines()[0].split(",") for path in paths}
    assert explained == {(table, name) for table, names in headers.items() for name in names}


def test_tidy_tables_agree_with_what_people_did(exported):
    people = {row["participant"]: (row["role"], row["status"]) for row in exported["participants"]}
    assert people["leaver"] == ("participant", "dropout")
    assert (people["pilot-1"], people["bot-1"]) == (("pilot", "done"), ("bot", "done"))
    assert column(exported["scores"], "score", participant="ann", section="teamwork") == ["1.0"]
    assert column(exported["scores"], "score", participant="cy", section="teamwork") == ["0.5"]
    ranked = [r for r in exported["rankings"] if r["participant"] == "ann"]
    assert [(r["rank"], r["objective"], r["origin"]) for r in ranked] == [
        ("1", "first", "suggested"),
        ("2", "second", "suggested"),
        ("3", "idea of ann", "own"),
        ("", "never", "suggested"),
    ]
    belief = column(exported["beliefs"], "probability", participant="ann", step="6")
    assert sum(map(float, belief)) == pytest.approx(1, abs=1e-4)
    assert column(exported["demonstrations"], "delivery", participant="ann") == ["screen"] * 2


def test_aborts_are_exported_while_the_study_runs(trial, tmp_path):
    with closing(Engine(trial.study, tmp_path / "data")) as engine:
        play(engine, "ann", steps=4)
        with engine.writer.transaction():
            engine.writer.add_event(engine.member("ann").id, Event(0.0, 5, "aborted", "obstacle"))
        [row] = tables(tmp_path / "data", tmp_path / "out")["demonstrations"]
    assert (row["delivery"], row["aborts"], row["abort_reasons"]) == ("", "1", '["obstacle"]')


def test_deidentified_tables_name_nobody_and_still_join(trial, exported, tmp_path):
    hidden = tables(trial.data, tmp_path / "open", "--deidentify")
    text = "".join(path.read_text(encoding="utf-8") for path in (tmp_path / "open").iterdir())
    for secret in ("Zoë", "=1+1", "alert", "leaver", "idea of", "said by", "prolific-", "pilot-1"):
        assert secret not in text
    assert not re.search(r"\d{4}-\d\d-\d\dT|\b\d{10}\.\d", text)
    assert {name: len(rows) for name, rows in hidden.items() if name != "codebook"} == {
        name: len(rows) for name, rows in exported.items() if name != "codebook"
    }
    for person in hidden["participants"]:
        own = column(hidden["answers"], "arm", participant=person["participant"])
        assert own == [person["arm"]] * int(person["answers"])


def test_labels_are_drawn_anew_for_each_export(trial, tmp_path):
    runs = (tables(trial.data, tmp_path, "--deidentify")["participants"] for _ in range(4))
    assert len({tuple(column(people, "seconds")) for people in runs}) > 1


def test_an_edited_study_file_is_never_overwritten(trial, tmp_path):
    (tmp_path / "study.yaml").write_text("edited")
    export(trial.data, tmp_path)
    assert (tmp_path / "study.yaml").read_text() == "edited"
    assert (tmp_path / "study-as-run.yaml").read_text(encoding="utf-8") == trial.study.text


@pytest.mark.parametrize("command", ["export", "report"])
def test_a_folder_without_data_gets_one_line(command, tmp_path):
    result = CliRunner().invoke(main, [command, "--data", tmp_path, "--out", tmp_path / "out"])
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert "no study data" in result.output
    assert not list(tmp_path.iterdir())
