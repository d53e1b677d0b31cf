import csv
import gzip
import io
import random
import zipfile

import numpy as np
import openpyxl
import pytest

from engine import EngineError, Graph, Network, Scene, TooLarge, UnreadableFile, Variable
from engine.learning import (
    cases_of,
    fit,
    most_samples,
    read_cases,
    read_columns,
    samples_csv,
    with_states_from,
)
from tests.engine.formats.support import GARDEN
from tests.engine.formats.test_damage import mutated
from tests.support import AWKWARD_NAMES

CLEAN = "Rain,Hose,Grass\nno,off,dry\nyes,high,wet\nyes,,wet\nno,low,\n"
STATES = {"Rain": [0, 1, 1, 0], "Hose": [0, 2, -1, 1], "Grass": [0, 1, 1, -1]}


def cases(data, net=GARDEN):
    return cases_of(read_columns(data if isinstance(data, bytes) else data.encode(), net), net)


def recorded(found):
    """The states in each row that is not blank."""
    keep = np.any([own >= 0 for own in found.states.values()], axis=0)
    return {name: own[keep].tolist() for name, own in found.states.items()}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def single(*states):
    return Network([Variable("X", states, [], np.ones(len(states)) / len(states))])


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        'Garden survey; 2024\n"Rain, mostly"\nRain\n\n' + CLEAN,
        CLEAN.replace(",", " ,\u00a0 ").upper(),
        CLEAN.replace("wet", ' "wet" '),
        CLEAN.replace("\n", ",,\n") + ",,,,\n\n",
        CLEAN.replace("low,", "low"),
        CLEAN.replace("yes,,", "\nRain,Hose,Grass\nyes,,"),
        "Rain, Hose, Grass\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",,", ',"",').replace(",", "  "),
        gzip.compress(CLEAN.encode()),
        workbook(Cases=[["A title"], [], *([None, *r] for r in csv.reader(io.StringIO(CLEAN)))]),
    ],
    ids=range(15),
)
def test_the_same_cases_however_they_were_saved(data):
    found = cases(data)
    assert (recorded(found), found.count, found.incomplete, found.notes) == (STATES, 4, 2, [])


def test_from_a_path_with_other_columns_and_display_names(tmp_path):
    net = GARDEN.replace(GARDEN["Hose"].replace(label="Garden hose"))
    (tmp_path / "a.csv").write_text("Id,GARDEN_HOSE,Rain\n7,high,no\n")
    found = read_cases(tmp_path / "a.csv", net)
    assert recorded(found) == {"Hose": [2], "Rain": [0]}
    assert found.notes == ["Columns that name no variable were left out: Id."]


def test_the_sheet_with_the_cases_is_found_and_named():
    found = cases(workbook(About=[["Rain"]], Survey=csv.reader(io.StringIO(CLEAN))))
    assert (recorded(found), found.notes) == (STATES, ["The cases are from the sheet Survey."])


def test_none_and_na_are_states_where_the_variable_has_them():
    assert recorded(cases("X\nNone\nNA\nna\nnone", single("None", "NA")))["X"] == [0, 1, 1, 0]
    found = cases(CLEAN.replace(",,", ",NA,"))
    assert (recorded(found), found.notes) == (STATES, ["NA counted as empty."])


def test_a_state_named_like_its_variable_is_no_repeat_of_the_header():
    assert recorded(cases("X\nX\nY\nX", single("X", "Y")))["X"] == [0, 1, 0]


def test_numbers_and_truth_values_as_spreadsheets_spell_them():
    net = single("1", "0.5", "true", "5%", "-2")
    assert recorded(cases("X;\n1.0;\n0,50;\nTRUE;\n5 %;\n−2;", net))["X"] == [0, 1, 2, 3, 4]
    rows = [["X"], [1], [0.5], [True], [0.05], [-2.0]]
    assert recorded(cases(workbook(A=rows), net))["X"] == [0, 1, 2, 3, 4]


def test_states_that_differ_only_in_case_must_be_spelled_exactly():
    net = single("AA", "Aa", "aa")
    assert recorded(cases("X\naa\n Aa \nAA", net))["X"] == [2, 1, 0]
    with pytest.raises(UnreadableFile, match="Row 2: “aA”"):
        cases("X\naA", net)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("Title\n\n" + CLEAN.replace("high", "hihg"), "Row 5: “hihg” .* Hose, which are off, low"),
        (CLEAN.replace("low", "None"), "Row 5: “None”"),
        (CLEAN.replace("high", "high,high"), "Row 3 has more cells"),
        (CLEAN.replace("high", '"high'), "Row 3: a quote is not closed"),
        (CLEAN.replace("Grass", "rain"), "two columns are named Rain"),
        (CLEAN.partition("\n")[2], r"No row at the top names a variable \(Rain, Hose and Grass\)"),
        ("Rain,Hose\n,\n", "no cases"),
        ("", "No row"),
        (workbook(A=[["Rain"], ["no"]])[:-40], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as .xlsx"),
    ],
    ids=range(10),
)
def test_faults_are_named(data, words):
    with pytest.raises(UnreadableFile, match=words):
        cases(data)


def test_damaged_sheets_give_cases_or_an_engine_error():
    rng, book = random.Random(0), workbook(A=csv.reader(io.StringIO(CLEAN)))
    texts = [mutated(CLEAN, rng) for _ in range(300)]
    books = [book[:at] + b"?" + book[at + 1 :] for at in rng.sample(range(len(book)), 30)]
    opened = 0
    for data in texts + books:
        try:
            opened += bool(fit(GARDEN, cases(data)))
        except EngineError:
            continue
    assert 0 < opened < len(texts + books)


def test_a_workbook_that_has_lost_its_sheet():
    whole, file = zipfile.ZipFile(io.BytesIO(workbook(A=[["Rain"]]))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as damaged:
        for name in whole.namelist():
            if "worksheets/" not in name:
                damaged.writestr(name, whole.read(name))
    with pytest.raises(EngineError, match="no sheet of cells"):
        cases(file.getvalue())


def test_a_workbook_that_unpacks_past_the_limit():
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as packed:
        packed.writestr("xl/sharedStrings.xml", bytes(65 * 2**20))
    with pytest.raises(TooLarge):
        cases(file.getvalue())


def test_states_can_be_taken_from_the_data():
    scene = Scene(Network.uniform(Graph.parse("A -> B -> C")))
    columns = read_columns(b"A,B,C\nsun,1,10\nRain,2,9\nrain ,,NA\n", scene.network)
    net = with_states_from(scene, columns).network
    assert [node.states for node in net.values()] == [("sun", "Rain"), ("0", "1", "2"), ("9", "10")]
    assert recorded(cases_of(columns, net)) == {"A": [0, 1, 1], "B": [1, 2, -1], "C": [1, 0, -1]}


def test_exported_samples_hold_no_formula_and_read_back():
    states = [*AWKWARD_NAMES, "=1+1", " @x", "-2+3", "+", "a;=b", "a,b", "-1", "NA"]
    weights = np.arange(1, len(states) + 1) / sum(range(1, len(states) + 1))
    net = GARDEN.replace(Variable("=X", states, [], weights), GARDEN["Hose"].replace(hidden=True))
    data = samples_csv(net, 20_000, seed=1)
    assert data.startswith("\ufeffRain,Grass,'=X\r\n".encode())
    assert data == samples_csv(net, 20_000, seed=1) != samples_csv(net, 20_000, seed=2)
    for separator in ",;":
        rows = csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator)
        cells = {cell.strip() for row in rows for cell in row}
        assert {cell for cell in cells if cell[0] in "=+-@"} <= {"-1"}
    np.testing.assert_allclose(fit(net, cases(data, net)).network["=X"].table, weights, atol=0.01)


def test_an_export_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="At most"):
        samples_csv(GARDEN, most_samples(GARDEN) + 1)
