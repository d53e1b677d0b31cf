"""What the Structure page's answers are about, and how finely they are judged."""

from board.pages.independence.view import View
from board.view import Drawing, markup, op, text
from engine import EngineError, Scene
from engine.independence import RoundedJoint
from engine.independence.distribution import Precision, distribution_of
from engine.model.nodes import ROW_TOLERANCE

from .settings import StructureSettings
from .subject import Subject

_USE_NETWORK = markup.row(markup.button("Use the network", op("use_network")))
_PRECISIONS: dict[Precision, str] = {
    "exact": "",
    "typed": "Independence is judged to the digits typed. Fractions and counts are exact.",
    "float": "Independence is judged to 11 digits, so a weaker dependence goes unseen.",
}


def note(subject: Subject) -> str:
    """HTML that says how the distribution differs from the one that the other pages show."""
    if subject.typed:
        names = text.listing(map(subject.name, subject.network), 4)
        words = f"This is about the <b>typed table</b> of {names}, not the network."
        return markup.paragraph(words) + _USE_NETWORK
    scene = subject.scene
    part = "no part here" if scene.network.plain else "a part only in choosing the actions"
    return _interventions(subject) + markup.aside(f"Findings play {part}.") * bool(scene.evidence)


def _interventions(subject: Subject) -> str:
    done = subject.scene.interventions.items()
    if not done:
        return ""
    forced = text.listing(f"{subject.name(n)} = {markup.escape(state)}" for n, state in done)
    retract = (
        markup.button(f"Retract {subject.network[name].title}", op("retract", node=name))
        for name, _ in list(done)[:3]
    )
    words = f"This is the distribution after do({forced}). A constant needs no edges."
    return markup.paragraph(words) + markup.row(*retract)


def precision(subject: Subject) -> str:
    """HTML to go with a verdict that rests on the numbers, unless they are compared exactly."""
    network = subject.distribution
    words = _PRECISIONS[distribution_of(network).precision]
    if isinstance(network, RoundedJoint) and abs(network.total - 1) > ROW_TOLERANCE:
        words = f"The numbers sum to {network.total:.6g}, and are scaled to 1. {words}"
    return markup.note(words) if words else ""


def problem(scene: Scene, error: EngineError) -> View:
    """The view when a tool cannot answer. Its tabs stay, since another may work."""
    callout = markup.callout(markup.escape(str(error)), "error")
    if StructureSettings.of(scene).source == "table":
        words = "This is about the <b>typed table</b>, not the network. Change it in Joint."
        return View(Drawing.of(scene), callout, controls=markup.paragraph(words) + _USE_NETWORK)
    other_ways = "Joint takes a typed table. Equivalence needs only the graph, of any network."
    return View(Drawing.of(scene), callout + markup.aside(other_ways))
