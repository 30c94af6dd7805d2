import pytest

from pps_core.errors import InputError
from pps_core.files import read_table
from pps_core.files.columns import indexes


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "log.csv").write_bytes(text.encode())
        table = read_table(tmp_path / "log.csv", ["next_state", "value"])
        return indexes(table, "next_state", 9).tolist(), table.numbers("value").tolist()

    return read


@pytest.mark.parametrize(
    "text",
    [
        "next_state,value\n1,0.5\n2,-1.25\n",
        "\ufeffnext_state,value\r\n1,0.5\r\n2,-1.25",
        "Next State;VALUE\n1;0,5\n2;-1,250\n",
        "next-state\tvalue\n1\t0,5\n2\t-1,25\n",
        "sep=;\nnext_state;value\n1;0.5\n2;-1.25\n",
        'Run 4, Monday, with notes,\n\nnext_state, value,\n,,\n1, "0,5",\n\n2.0 ,-1.25,\n',
        "# next_state,value\n1.000e+00,5.0e-01\n# a remark\n2.000e+00,-1.25e+00\n",
        'note;next_state;value\n"two\nlines";1;0,5\n5" pipe;"2" ;-1,25\n',
        ",value,next_state\n0,0.5,1\n1,-1.25,2\n",
    ],
)
def test_tables_read_the_same_however_they_were_saved(read, text):
    assert read(text) == ([1, 2], [0.5, -1.25])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("next_state,value\n", "no rows"),
        ("next_state,valeu\n1,2", "line 1: no column is named 'value'"),
        ("next_state,value,Value\n1,2,3", "'value' is there twice"),
        ("next_state,value\n1,0,5", "line 2: more values .* decimals with a point"),
        ("next_state,value\n\n1,1\n9,1", "line 4: next_state: .* from 0 to 8, got 9"),
        ('next_state,value,note\n0,1,"stuck\n1,1,\n2,1,\n', "line 2: .* quote is closed"),
        ('next_state;value;note\n\n0;1;"stuck\n1;1;\n2;1;"again\n', "line 3: .* quote is closed"),
        pytest.param('next_state,value\n0,"1' + "\n1,1" * 50_000, "line 2: .* quote", id="long"),
        ("next_state,value\n1,nan", "line 2: value: expected a finite number"),
        ("next_state,value\n1", "line 2: value: .* got nothing"),
        ('next_state,value\n1,"1,250"', "could mean 1.250 or 1250"),
        ("next_state;value\n1;1.250\n2;0,5", "line 2: value: .*both"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_line_that_names_no_column_is_no_header(tmp_path):
    (tmp_path / "policy.csv").write_text("#\n0\n1\n")
    with pytest.raises(InputError, match="no column is named 'state'"):
        read_table(tmp_path / "policy.csv", ["state"], indexed=True)
