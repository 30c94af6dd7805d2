"""An edit changes only its own characters, however the file is laid out."""

import copy
import random
import re

import pytest
import yaml

from pps_core.editor.source import revised

LAYOUTS = {
    "one line each": """\
# top
zones:  # head
  - {name: a, box: [[1, 1], [2.50, 2]], rule: slow}  # of a
  # between
  - {name: b, box: [[3, 3], [4, 4]]}

# next
goals: []  # none yet
# end
""",
    "blocks": """\
---
# top
goals:
zones:
- name: a  # of a
  box:
  - - 1
    - 1
  - [2.50, 2]
  rule: slow
  # between
-   label: >-
      Bay
      two
    name: 'b'
    box: [[3, 3],
          [4, 4]]
# end""",
    "brackets": """\
# top
zones: [
  {name: a, box: [[1, 1], [2, 2]], rule: slow},  # of a
  # between
  {name: "b", box: [[3, 3], [4, 4]]}
]
# end
""",
    "json": '{"zones": [{"name": "a", "box": [[1, 1], [2, 2]]}, {"name": "b"}], "goals": []}',
}
NAMES = ["no", "007", "a: b", "#3", "it's", "ñ 😀", "[x], y", "null", " edge ", "- x", '"', "*a"]


def edited(text, change):
    old = yaml.safe_load(text)
    old["goals"] = old.get("goals") or []
    change(new := copy.deepcopy(old))
    result = revised(text, old, new)
    found = yaml.safe_load(result)
    assert {key: found.get(key) or [] for key in new} == new, result
    return result


def at_random(rng, data):
    entries = data[rng.choice(["zones", "goals"])]
    places = [[rng.randint(0, 3), rng.choice([1, 2.5])] for _ in range(rng.randint(2, 4))]
    value = rng.choice([rng.choice(NAMES), places, {"es": rng.choice(NAMES), "de": "x"}])
    key, index = rng.choice(["box", "label", "rule"]), rng.randrange(len(entries) or 1)
    match rng.choice(["add", "set", "set", "unset", "delete"]) if entries else "add":
        case "add":
            entries.insert(rng.randint(0, len(entries)), {"name": rng.choice(NAMES), key: value})
        case "set":
            entries[index][key] = value
        case "unset":
            entries[index].pop(key, None)
        case "delete":
            del entries[index]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_edits_give_their_data_and_keep_the_comments_between_entries(layout):
    rng = random.Random(0)
    for _ in range(25):
        text = LAYOUTS[layout]
        for _ in range(8):
            if yaml.safe_load(text)["zones"] is None:
                break
            text = edited(text, lambda data: [at_random(rng, data) for _ in range(2)])
        kept = r"# (?:top|head|between|next|none yet|end)"
        assert re.findall(kept, text) == re.findall(kept, LAYOUTS[layout])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_new_name_changes_one_word(layout):
    text = LAYOUTS[layout]
    result = edited(text, lambda data: data["zones"][0].update(name="bay"))
    assert result == re.sub(r'(name"?: )"?a"?', r"\1bay", text)


def test_the_last_entry_goes_without_the_next_sections_comment():
    text = LAYOUTS["one line each"]
    result = edited(text, lambda data: data["zones"].pop())
    assert result == text.replace("  - {name: b, box: [[3, 3], [4, 4]]}\n", "")


def test_an_empty_list_becomes_lines():
    result = edited(LAYOUTS["one line each"], lambda data: data["goals"].append({"name": "no"}))
    assert result.endswith("goals:  # none yet\n  - {name: 'no'}\n# end\n")


def test_a_corner_keeps_its_comment_when_another_is_added():
    text = "zones:\n- polygon:\n  - [0, 0]  # door\n  - [1, 0]  # post\n  - [1, 1]\n"
    result = edited(text, lambda data: data["zones"][0]["polygon"].insert(1, [0.5, -1]))
    assert result == text.replace("door\n", "door\n  - [0.5, -1]\n")
