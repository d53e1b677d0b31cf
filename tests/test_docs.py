import ast
import doctest
import importlib
import re
import shutil

import pytest

import engine
from engine import Network, Variable, posteriors, save
from engine.formats import native
from engine.independence import parse_joint
from tests.support import ROOT, example


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


PAGES = sorted(path.name for path in (ROOT / "docs").glob("*.md") if blocks(path.name, "python"))
MODULES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("engine", "board")
    for path in (ROOT / package).rglob("*.py")
    if ">>> " in path.read_text("utf-8")
)


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_in_docstrings(module):
    results = doctest.testmod(importlib.import_module(module))
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """A working folder with the files that the manual supposes its reader to have."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    for name in ("asia.bif.gz", "asia.xdsl"):
        save(example("asia"), name)
    (tmp_path / "asia.uai").write_text("BAYES 2 2 2 2 1 0 2 0 1 2 .01 .99 4 .05 .95 .01 .99")
    states = {"Rain": ["no", "yes"], "Hose": ["off", "high"], "Grass": ["dry", "wet"]}
    save(Network(Variable(n, s, table=[0.5, 0.5]) for n, s in states.items()), "garden.bif")
    (tmp_path / "survey.csv").write_text(blocks("data.md", "text")[0], "utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_in_the_manual_give_what_they_say(page, readers_folder):
    source = "\n".join(blocks(page, "python"))
    if ">>> " in source:
        path = str(ROOT / "docs" / page)
        results = doctest.testfile(path, module_relative=False, encoding="utf-8")
        assert (results.failed, results.attempted) == (0, source.count(">>> "))
        return
    names, lines = {}, source.splitlines()
    for statement in ast.parse(source).body:
        code = ast.unparse(statement)
        comment = lines[statement.end_lineno - 1].partition("  # ")[2]
        if comment.startswith("raises "):
            with pytest.raises(getattr(engine, comment.split()[1])):
                exec(code, names)
        elif code.startswith("print("):
            assert eval(code.replace("print", "str", 1), names) == comment
        elif isinstance(statement, ast.Expr):
            check_value(eval(code, names), comment)
        else:
            exec(code, names)


def check_value(value, comment):
    """A comment that starts with a value gives that of its line, to the digits shown."""
    shown = re.split(r"[,;:] [a-z.]", comment.replace(", ...]", "]"))[0]
    try:
        expected = ast.literal_eval(shown)
    except (SyntaxError, ValueError):
        return
    if isinstance(expected, int | float):
        digits = len(shown.partition(".")[2]) or 9
        value = round(value, digits)
    elif comment.endswith(", ...]"):
        value = value[: len(expected)]
    assert value == expected


def test_the_joint_table_example_opens():
    assert tuple(parse_joint(blocks("structure.md", "text")[0])) == ("Rain", "Wet")


def test_the_native_example_opens():
    (text,) = blocks("native-file.md", "json")
    scene = native.loads(text)
    assert round(posteriors(scene.network, scene.evidence)["Rain"]["yes"], 4) == 0.6667


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    pages = list((ROOT / "docs").glob("*.md"))
    for page in [ROOT / "README.md", *pages]:
        for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in pages if f"docs/{page.name}" not in readme] == []
