"""A survey's numbers, scales, grids and sliders."""

import random
from contextlib import closing
from dataclasses import asdict

import pytest
from studies import study_from

from pps_core.errors import InputError, Refusal
from pps_core.study.messages import Answer, Join
from pps_core.study.runtime.engine import Engine
from pps_core.study.steps import fields


def survey(folder, keys):
    entry = f"{{name: q, label: Q, {keys}}}"
    text = f"tasks: {{a: training}}\nsteps: [survey: {{name: s, fields: [{entry}]}}]"
    return study_from(folder, f"{text}\nlanguages: [en, de]")


@pytest.mark.parametrize(
    ("keys", "accepted", "refused"),
    [
        ("number: true", "-250 2,5 2.500 0,125 2,5000 1234,567", "50,000 2,500 -1,234 1,2,3 1e3"),
        ("number: true, min: 18, max: 120, step: 1", "18 120 30,0", "-250 17 121 30.5"),
        ("number: true, min: 0.05, step: 0.1", "0.05 0,35 1000.15", "0.1 0"),
        ("number: true, max: -3.5, step: 0.125", "-3.5 -4", "-3 -3.6"),
        ("scale: [Low, High], min: -3, max: 3", "-3 0 3", "4 1.5 Low"),
        ("slider: [Low, High], max: 2, step: 0.125", "0 1.125 2", "2.125 0.1 -1"),
    ],
)
def test_field_takes_its_own_answers_and_no_others(tmp_path, keys, accepted, refused):
    [field] = survey(tmp_path, keys).blocks[0].fields
    for text in accepted.split():
        fields.check(field, text)
    for seed in range(50):
        fields.check(field, fields.guess(asdict(field), random.Random(seed)), "de")
    for text in refused.split():
        with pytest.raises(Refusal, match="for: Q"):
            fields.check(field, text)


def test_point_is_ambiguous_where_the_language_parts_thousands_with_it(tmp_path):
    with closing(Engine(survey(tmp_path, "number: true"), tmp_path / "data")) as engine:
        token, _ = engine.start(Join("a", "secret"))
        with pytest.raises(Refusal, match=r"50\.000 is ambiguous; write 50000 or 50 for"):
            engine.answer(token, Answer(1, ("50.000",), language="de"))
        assert engine.answer(token, Answer(1, ("50.000",), language="en")).kind == "done"


def test_grid_gives_a_scale_for_each_row_with_its_labels_spread(tmp_path):
    rows = "rows: [{name: a, label: A}, {name: b, label: B}]"
    first, second = survey(tmp_path, f"scale: [No, Maybe, Yes], max: 5, {rows}").blocks[0].fields
    assert (first.name, second.name, second.label, second.group) == ("a", "b", "B", "Q")
    assert second.options == ("1", "2", "3", "4", "5")
    assert second.anchors == ("No", "", "Maybe", "", "Yes")


@pytest.mark.parametrize(
    ("keys", "mention"),
    [
        ("min: 0", "add `number: true`"),
        ("number: true, min: 9, max: 1", "make `max` larger"),
        ("scale: [a, b], slider: [a, b]", "both `scale` and `slider`"),
        ("scale: [a, b, c], max: 4", "3 labels for 4 points"),
        ("scale: [a, b], max: 100", "make it a `slider`"),
        ("slider: [a, b], step: 7", "steps of 7"),
        ("options: [a, {en: a, de: b}]", "an option twice"),
    ],
)
def test_field_that_cannot_be_answered_is_refused_with_its_line(tmp_path, keys, mention):
    with pytest.raises(InputError, match=f"line 2: .*the field 'q' .*{mention}"):
        survey(tmp_path, keys)
