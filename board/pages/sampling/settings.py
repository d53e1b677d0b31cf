"""Settings of the Sampling page."""

from typing import Annotated

from msgspec import Meta

from board.workspace import Settings
from engine.inference.sampling import Method, ProposalName


class SamplingSettings(Settings, frozen=True):
    KEY = "sampling"

    samples: Annotated[int, Meta(ge=1, le=10_000_000)] = 10_000
    seed: Annotated[int, Meta(ge=0)] = 0
    state: str | None = None
    """The state of the target that the charts follow."""
    methods: tuple[Method, ...] = ("prior", "rejection", "likelihood", "gibbs-single-site")
    """The samplers that are compared. The page calls "gibbs" Blocked Gibbs."""
    method: Method | None = None
    """The one sampler of Watch, Weights and Chains. Each has a default of its own."""
    proposal: ProposalName = "look-ahead"
    """Of importance sampling."""
    sample: Annotated[int, Meta(ge=0)] = 0
    """Which sample Watch shows, from 0."""
    step: Annotated[int, Meta(ge=0)] = 0
    """Which event of that sample, from 0. One past the end means the last."""
