"""What version 1 stored opens whole, on the page and the tool that it named."""

import json

import msgspec
import pytest

from board.screen import screen
from board.workspace import Workspace
from board.workspace.settings import checked
from engine import UnreadableFile
from engine.formats import native
from tests.board.support import do, opened
from tests.support import ROOT, example

RELEASED = (ROOT / "tests/engine/version-1.json").read_text("utf-8")
LINK = (
    "eJylUUtLw0AQvvdXLHNeS1MstLmJB28iVfBQetgkk7qY7IbZSbWU_ndnkz5SURCEhGxm9nvMN3soPdWGIYXM7DBk3l"
    "ABGrZIwXoHaaJHEHJ0COkecGsLdHl3fkV-IBOCIJlahIOGxmykBUH-c24JhedyFgh7X0n_CanEnFVtmohiy1WEPTdk"
    "3XuFJLACQ0624c4CvLyh2kQtZYP6QFYl-VqxVMMJozz1VTLWaWVcofLKt0VQGRrpOpV5fhuru5Ll8rINAauqu_boaW"
    "s3YxFtfLBRMUSv9xG9g3Q1GU-0vGs9MJiubpJZbCS3fWspqlK9Ll4S6kim81iOAxvaIH-b2LoCG3TneD8FNbggdNFM"
    "L7Q-HGQrzktKUhvtwZk6Jnj0HFM33PX61WgoTRUwkrDJYthiaCZTzcTOBT608ztDYwgdd62j3hVtIrQL_RN9Z_0fzH"
    "NhnB7f-RXzOeg_sg8H7QMd6iyi_clpjuFXVhs3OJLnCz6CAvo"
)
# Each page's key among the settings, an example on which it offers these tools, and their labels.
TABS = {
    "evidence": ("observing", "umbrella", "Decide,Follow,Findings,Joint,Best,Ask,Sensitivity"),
    "build": ("build", "chain", "Table,Graph,Data"),
    "independence": ("independence", "portfolio", "Trails,Search,Numbers,Algebra,Find,Noise"),
    "structure": ("structure", "chain", "I-map,Order,Perfect map,Equivalence,Joint"),
    "elimination": ("elimination", "chain", "Steps,Order,Compare,Cliques"),
    "sampling": ("sampling", "chain", "Compare,Watch,Converge,Cost,Weights,Chains"),
    "hidden_causes": ("hidden_causes", "verma", "Districts,Projection,Constraints,Identify"),
    "lessons": ("teaching", "chain", "Lessons,Your lesson,Practice"),
}


def test_every_setting_is_understood_and_kept():
    stored = native.loads(RELEASED)
    typed = checked(stored)
    assert len(typed.attachments()) == len(stored.settings) == 11
    assert json.loads(msgspec.json.encode(typed.settings)) == stored.settings


@pytest.mark.parametrize("page", TABS)
def test_each_label_leads_to_its_tool(page):
    key, name, labels = TABS[page]
    document = json.loads((ROOT / "examples/networks" / f"{name}.json").read_text("utf-8"))
    for label in labels.split(","):
        stored = document | {"version": 1, "scene": {"page": page, key: {"tool": label}}}
        assert screen(Workspace(native.loads(json.dumps(stored)))).tool.label == label


def test_a_link_opens():
    workspace = opened("chain")
    assert do(workspace, "address", scene=LINK) == ""
    assert workspace.scene.network == example("sprinkler")
    assert workspace.scene.evidence == {"WetGrass": "true"}
    assert screen(workspace).tool.label == "Perfect map"


def test_the_sampler_that_was_the_default_is_kept():
    stored = json.loads(RELEASED) | {"scene": {"sampling": {"tool": "Chains"}}}
    sampling = checked(native.loads(json.dumps(stored))).settings["sampling"]
    assert (sampling.method, sampling.methods[-1]) == ("gibbs", "gibbs")


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"weather": {}}, "settings called weather"), ({"sampling": {"colour": 1}}, "colour")],
)
def test_settings_that_would_be_dropped_are_refused(settings, message):
    stored = json.loads(RELEASED) | {"version": 2, "scene": {"settings": settings}}
    with pytest.raises(UnreadableFile, match=message):
        Workspace(native.loads(json.dumps(stored)))
