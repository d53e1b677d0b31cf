"""The samplers' names and colours, and the rows of buttons that the tools share."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from board.view import Tone, markup, op, text
from board.view.charts import COLOURS
from board.view.plots import Symbol
from board.workspace import set_op
from engine import Network
from engine.inference.sampling import Method, ProposalName

from .settings import SamplingSettings


class Look(NamedTuple):
    label: str
    name: str
    tone: Tone
    symbol: Symbol

    @property
    def colour(self) -> str:
        """Its tone, for Plotly."""
        return COLOURS[self.tone]


LOOKS: dict[Method, Look] = {
    "prior": Look("Prior", "Prior sampling", "group4", "circle"),
    "rejection": Look("Rejection", "Rejection sampling", "group1", "square"),
    "likelihood": Look("Likelihood", "Likelihood weighting", "group3", "diamond"),
    "importance": Look("Importance", "Importance sampling", "group0", "star"),
    "gibbs-single-site": Look("Gibbs", "Gibbs sampling", "group5", "down"),
    "gibbs": Look("Blocked Gibbs", "Blocked Gibbs sampling", "group2", "up"),
    "metropolis": Look("Metropolis", "Metropolis–Hastings", "group6", "cross"),
}

WEIGHTED: tuple[Method, ...] = ("likelihood", "importance")
CHAINS: tuple[Method, ...] = ("gibbs-single-site", "gibbs", "metropolis")

_WITH_NUMBERS: tuple[Method, ...] = ("prior", "likelihood", "gibbs-single-site")

_COUNTS = {"100": 100, "1k": 1_000, "10k": 10_000, "100k": 100_000, "1M": 1_000_000}
_PROPOSAL_TIPS = {
    "look-ahead": "Each table tilted towards the evidence below it",
    "flattened": "The square root of each table, so that rare states come up more often",
    "uniform": "Every possible state equally often",
    "prior": "The network's own tables: this is likelihood weighting",
}


def available(network: Network) -> Sequence[Method]:
    return _WITH_NUMBERS if network.continuous else tuple(LOOKS)


def compared(settings: SamplingSettings, offered: Sequence[Method]) -> list[Method]:
    return [method for method in offered if method in settings.methods]


def single(settings: SamplingSettings, offered: Sequence[Method]) -> Method:
    """The chosen sampler if it is on offer, else the first."""
    return settings.method if settings.method and settings.method in offered else offered[0]


def toggles(settings: SamplingSettings, offered: Sequence[Method]) -> str:
    """Buttons that add samplers to the comparison, and take them out."""
    proposal = f", with the {settings.proposal} proposal. Choose another under Weights."
    return markup.row(
        *(
            markup.button(
                look.label,
                op("toggle_sampler", method=method),
                pressed=method in settings.methods,
                tone=look.tone,
                tip=look.name + proposal * (method == "importance"),
            )
            for method, look in LOOKS.items()
            if method in offered
        )
    )


def choice(settings: SamplingSettings, offered: Sequence[Method]) -> str:
    """Buttons that pick one sampler, and its proposal if it takes one."""
    chosen = single(settings, offered)
    buttons = (
        markup.button(
            look.label,
            set_op(settings, method=method, sample=0, step=0),
            pressed=method == chosen,
            tone=look.tone,
            tip=look.name,
        )
        for method, look in LOOKS.items()
        if method in offered
    )
    return markup.row(*buttons) + (_proposals(settings) if chosen == "importance" else "")


def _proposals(settings: SamplingSettings) -> str:
    return markup.row(
        *(
            markup.button(
                name.capitalize(),
                set_op(settings, proposal=name),
                pressed=name == settings.proposal,
                tip=f"Proposal. {_PROPOSAL_TIPS[name]}",
            )
            for name in get_args(ProposalName)
        )
    )


def counts(settings: SamplingSettings) -> str:
    """How many samples to draw."""
    buttons = (
        markup.button(
            label,
            set_op(settings, samples=count),
            pressed=count == settings.samples,
            tip=text.plural(count, "sample"),
        )
        for label, count in _COUNTS.items()
    )
    seed = f"The seed is {settings.seed}"
    again = markup.button("New seed", op("new_seed"), tip=seed, repeats=True)
    return markup.row(*buttons, again)
