"""Cases as Netica, Weka, R, NumPy and Excel write them."""

import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from engine import InvalidQuery, Network, UnreadableFile, Variable, load
from engine.learning import NoHeader, UnknownValue, cases_of, fit, read_cases, read_columns

FILES = Path(__file__).parent / "files"
ORCHARD = load(FILES / "orchard.net")
ARFF = "% Orchard\n@RELATION o\n@attribute 'Frost' {no, yes}\n@attribute Crop {poor,good}\n@DATA\n"


def counts(data, net=ORCHARD, name="Crop", header=None):
    columns = read_columns(data if isinstance(data, bytes) else data.encode(), net, None, header)
    return fit(net, cases_of(columns, net)).counts[name].tolist()


def workbook(rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("file", "answers", "no_frost"),
    [
        ("weights.cas", {}, 0.9),
        ("weka.arff", {}, 0.75),
        ("r-row-names.txt", {}, 0.75),
        ("no-header.dat", {"header": ["Frost", "Crop"]}, 0.75),
        (
            "state-numbers.csv",
            {"values": {"Frost": {"0": "no", "1": "yes"}, "Crop": {"0": "poor", "1": "good"}}},
            0.75,
        ),
    ],
)
def test_files(file, answers, no_frost):
    cases = read_cases(FILES / file, ORCHARD, **answers)
    assert fit(ORCHARD, cases, "none").network["Frost"].table[0] == pytest.approx(no_frost)


def test_what_is_ambiguous_is_said():
    with pytest.raises(NoHeader, match=r"which column holds which. They may be Frost and Crop"):
        read_cases(FILES / "no-header.dat", ORCHARD)
    with pytest.raises(UnknownValue, match=r"Row 2: “1” .* a code for good"):
        read_cases(FILES / "state-numbers.csv", ORCHARD)
    with pytest.raises(InvalidQuery, match="no state 'nay'"):
        read_cases(FILES / "state-numbers.csv", ORCHARD, values={"Frost": {"0": "nay"}})


@pytest.mark.parametrize(
    "data",
    [
        "// ~->[CASE-1]->~\n/* two\nlines */\nIDnum\t\tNumCases Frost\t\tCrop\n"
        "1\t2\tno  good // a remark\n2\t1\tno\tpoor\n// more\n3\t1\tyes\tpoor\n4\t5\tyes\t*\n",
        "Frost,Crop,numcases\nno,good,1.5\nno,good,0.5\nno,poor,1\n\nyes,poor,1\nyes,good,0",
        ARFF + "no, 'good'\n% remark\n\"no\",good % another\nno,poor\nyes,poor\nyes,?\n",
        ARFF + "no,good,{2}\nno,poor\n{0 yes},{1}",
        ARFF + "{1 good}\n{0 no, 1 good}\n{}\n{0 yes}",
        "%\n" * 80 + ARFF + "no,good\nno,good\nno,poor\nyes,poor",
        "Crop\tFrost\na\tgood\tno\nb\tgood\tno\nc\tpoor\tno\nd\tpoor\tyes\n",
        '"","Frost","Crop"\n"1",FALSE,good\n"2",F,good\n"3",n,poor\n"4",TRUE,poor\n',
        "# Frost Crop\nno good\nno good\nno\tpoor \nyes poor\n",
        "Frost\nFrost Crop\nno good\nno good\nno poor\nyes poor\n",
        workbook(
            [["Frost"], ["Frost", "Crop"], ["no", "good"], [], [None, "poor"], ["yes", "poor"]],
            *("A1:D1", "A3:A5", "B3:B4"),
        ),
    ],
    ids=range(11),
)
def test_the_same_counts(data):
    assert counts(data) == [[1, 2], [1, 0]]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("Frost,NumCases\nno,2\nyes,\n", "Row 3: NumCases must be a number"),
        ("Frost,NumCases\nno,-2\n", "Row 2: NumCases must be a number"),
        ('Frost,NumCases\nno,"1,250"\n', "Row 2, NumCases: .* could mean"),
        (ARFF + "no,good\nno\n", "Row 7 has 1 values"),
        (ARFF + "{7 no}\n", "Row 6 is not a list"),
        (ARFF.replace("@DATA", ""), "no line @data"),
        ("Frost Crop\nno good\npoor\n", "Row 3 has fewer than 2 cells"),
        ("Frost,Crop\nno,good,late\nyes,poor,early\n", "Row 2 has more cells"),
        (
            workbook([["Frost", "Crop"], ["no", "good"], ["=A2", "poor"]]),
            "Row 3: .* Frost is a for",
        ),
        (workbook([["Frost"], [datetime.date(2024, 1, 2)]]), "“2024-01-02” .* It is a date"),
        ("Frost\n2-Jan\n", "It is a date"),
    ],
    ids=range(11),
)
def test_faults_are_named(data, words):
    with pytest.raises(UnreadableFile, match=words):
        counts(data)


def test_formulas_count_by_their_stored_values():
    plain = workbook([["Frost", "Other"], ["=1", "=3"], ["=2"], ["yes"]])
    with (
        zipfile.ZipFile(io.BytesIO(plain)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            xml = old.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            xml = xml.replace(b"><f>1</f><v>", b' t="str"><f>1</f><v>no')
            new.writestr(name, xml.replace(b"><f>2</f>", b' t="str"><f>2</f>'))
    assert counts(file.getvalue(), name="Frost") == [1, 1]


def test_dates_and_times_can_be_states():
    net = Network([Variable("When", ["2024-01-02", "08:30"], [], [0.5, 0.5])])
    rows = [["When"], [datetime.date(2024, 1, 2)], [datetime.time(8, 30)], [datetime.time(8, 30)]]
    assert counts(workbook(rows), net, "When") == [1, 2]


@pytest.mark.parametrize(
    ("data", "proposed"),
    [
        ("good;no\ngood;no\npoor;no\npoor;yes", ("Crop", "Frost")),
        ("Survey\nid,x,y\n1,no,good\n2,no,good\n3,no,poor\n4,yes,poor", ("", "Frost", "Crop")),
    ],
)
def test_columns_are_proposed_by_their_values(data, proposed):
    with pytest.raises(NoHeader) as caught:
        counts(data)
    assert caught.value.proposed == proposed
    assert counts(data, header=proposed) == [[1, 2], [1, 0]]
