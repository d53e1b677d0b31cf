import pytest

from engine.inference.explaining_away import explaining_away_work
from engine.work import finish
from tests.support import example


@pytest.mark.parametrize(
    ("name", "evidence", "cause", "raised", "lowered"),
    [
        ("burglary", {"Alarm": "true", "Earthquake": "true"}, "Burglary", 0.373551, 0.003268),
        ("burglary", {"Earthquake": "true", "Alarm": "true"}, "Burglary", 0.373551, 0.003268),
        ("sprinkler", {"WetGrass": "true", "Rain": "true"}, "Sprinkler", 0.429764, 0.194499),
        ("student", {"Grade": "g3", "Difficulty": "d1"}, "Intelligence", 0.921053, 0.890909),
    ],
)
def test_found(name, evidence, cause, raised, lowered):
    case = finish(explaining_away_work(example(name), evidence))
    assert case.cause == cause
    assert (case.raised, case.lowered) == pytest.approx((raised, lowered), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "evidence"),
    [
        ("burglary", {}),
        ("burglary", {"Alarm": "true", "Earthquake": "false"}),
        ("burglary", {"JohnCalls": "true", "MaryCalls": "false"}),
        ("portfolio", {"C": "1", "B": "1"}),
        ("chain", {"C": "1", "A": "1"}),
    ],
)
def test_not_claimed(name, evidence):
    assert finish(explaining_away_work(example(name), evidence)) is None
