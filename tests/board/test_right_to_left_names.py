import pytest

from board.view import text


@pytest.mark.parametrize(
    "marked",
    [
        "«גשם» = «לא (2)»",
        "«לא(2)» → «ענן 2 (3)», «כן [1]»",
        "«גיל (18-25)» | «גשם (חזק 2)»",
        "«גשם» (37.4%)",
        "P(«גשם» | «לא (2)»)",
    ],
)
def test_a_bracketed_number_belongs_to_the_name(marked):
    plain = marked.replace("«", "").replace("»", "")
    assert text.isolated(plain) == marked.replace("«", "\u2067").replace("»", "\u2069")
