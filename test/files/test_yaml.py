import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from pps_core.errors import InputError
from pps_core.files import read_yaml

SCHEMA = yaml.safe_load("""
type: object
additionalProperties: false
required: [name]
definitions:
  point: {type: array, items: {type: number}, minItems: 2, maxItems: 2}
  zone:
    type: object
    additionalProperties: false
    properties:
      at: {$ref: "#/definitions/point"}
      kind: {enum: [keep_out, slow], default: slow}
properties:
  name: {type: string}
  cell: {type: number, exclusiveMinimum: 0, default: 0.5}
  count: {type: [integer, "null"]}
  shown: {type: boolean}
  box: {type: array, items: {type: number}}
  zones: {type: array, items: {oneOf: [{type: string}, {$ref: "#/definitions/zone"}]}}
  robot: {type: object, default: {}, properties: {radius: {type: number, default: 0.2}}}
  extra: {}
""")


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "site.yaml").write_bytes(text.encode(encoding))
        return read_yaml(tmp_path / "site.yaml", SCHEMA)

    return read


@pytest.mark.parametrize("name", ["no", "007", "1e3", "null", "12:30", "2024-01-02", "Zoë 机器人"])
def test_text_stays_text(read, name):
    data = read(f"name: {name}\nextra: [{name}]\nzones:\n- {name}").data
    assert (data["name"], data["extra"], data["zones"]) == (name, [name], [name])


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("cell: 0,25", "cell", 0.25),
        ("cell: '1e-1'", "cell", 0.1),
        ("CELL: 010", "cell", 10),
        ("count: 3.0", "count", 3),
        ("count:", "count", None),
        ("shown: No", "shown", False),
        ("zones:", "zones", []),
        ("box: [1,5]", "box", [1, 5]),
        ("box: [1.5,2, 3,4]", "box", [1.5, 2, 3, 4]),
        ("box:\n- 1,5\n- -2,5", "box", [1.5, -2.5]),
        ("zones: [{Kind: Keep-Out}]", "zones", [{"kind": "keep_out"}]),
        ("", "robot", {"radius": 0.2}),
    ],
)
def test_values_take_the_type_that_the_schema_expects(read, line, key, value):
    found = read(f"name: a\n{line}").data[key]
    assert (found, type(found)) == (value, type(value))


def test_merged_keys_yield_to_written_ones_and_beat_defaults(read):
    text = "name: a\nzones:\n- &z {at: [1, 2], kind: keep_out}\n- {<<: *z, AT: [3, 4]}"
    assert read(text).data["zones"][1] == {"at": [3, 4], "kind": "keep_out"}


def test_windows_files_read_the_same(read):
    text = "name: |\n  two\n  lines\ncell: 2\n"
    assert read(text.replace("\n", "\r\n"), "utf-8-sig").data == read(text).data


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_are_told_to_save_as_utf8(read, encoding):
    with pytest.raises(InputError, match="save it with the encoding UTF-8"):
        read("name: Zoë", encoding)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("zones:\n- kidn: slow", r"line 3: zones\[0\].kidn: unknown key .* did you mean 'kind'"),
        ("zones:\n- kind: slwo", r"line 3: zones\[0\].kind: .*did you mean 'slow'"),
        ("Name: b", "line 2: name: this key is given twice"),
        ("cell: .nan", "line 2: cell: expected a finite number"),
        ("cell: -.inf", "finite number"),
        ("cell: 1e999", "finite number"),
        ("cell: 0.5 m", "no unit"),
        ("cell: 1,500", "could mean 1.500 or 1500"),
        ("cell: 0", "expected more than 0, got 0"),
        ("count: 1.5", "expected a whole number"),
        ("box: [1,5, 2,5]", "write decimals with a point"),
        ("box: [1,5; 2,5]", "write decimals with a point"),
        ("zones: [{at: [1,5,2,5]}]", "write decimals with a point"),
        ("robot: {radius: 0,3}", "write decimals with a point"),
        ("robot:\n\tradius: 1", "line 3: .*spaces, not tabs"),
        ("extra:\xa0pasted\ncell: 1", "no-break space"),
        ("extra: {label: Hello, you}", "holds a comma in quotes"),
        ("robot: {radius:3}", "a space after each colon"),
        ("box: 3", "expected a list, got '3'"),
        ("extra: " + "[" * 40 + "]" * 40, "limit of 32 levels"),
        ("extra: " + "[" * 100_000, "nest"),
        ("extra: &a [*a]", "stands inside itself"),
        ("extra: " + "x" * 2_000_000, "over the limit of 2,000,000"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_gets_one_line_that_names_the_cause(read, lines, message):
    with pytest.raises(InputError, match=r"site\.yaml.*" + message) as caught:
        read(f"name: a\n{lines}")
    assert "\n" not in str(caught.value)


def test_aliases_cannot_blow_a_small_file_up(read):
    levels = [f"- &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(InputError, match="limit of 200,000 values"):
        read("\n".join(["name: a", "extra:", "- &a0 [x]", *levels]))


def test_a_long_chain_of_merges_is_refused(read):
    links = [f"- &a{n} {{<<: *a{n - 1}}}" for n in range(1, 400)]
    with pytest.raises(InputError, match=r"<<"):
        read("\n".join(["name: a", "extra:", "- &a0 {x: 1}", *links]))


def test_tags_construct_nothing(read):
    assert read("name: !!python/name:os.getcwd a").data["name"] == "a"


def test_a_later_check_can_name_the_line(read):
    document = read("name: a\nzones:\n- b\n- at: [1, 2]")
    assert str(document.error(["zones", 1, "kind"], "bad")).endswith("line 4: zones[1].kind: bad")


PIECES = ["name: ", "zones: ", "cell: ", "box: ", "at: ", "<<: ", "&a ", "*a", "1", "? ", "- "]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *"[]{},\n '\x07", "\n  ", "---\n"]), max_size=14))
def test_any_text_is_read_or_refused_in_one_line(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text("".join(pieces))
    try:
        assert isinstance(read_yaml(path, SCHEMA).data["name"], str)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
