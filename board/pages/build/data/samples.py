"""The download of samples as CSV."""

from dataclasses import dataclass

from board.view import Blocks, Unfinished, inputs, markup, op, text
from board.workspace import Workspace, operation
from engine import Network
from engine.data.export import most_samples, samples_work

_WANTED = "wanted samples"


@dataclass(frozen=True, eq=False)
class _Request:
    """Each press is a job of its own, so one that was stopped does not hold up the next."""

    network: Network
    count: int
    seed: int


@operation("download_samples")
def download_samples(workspace: Workspace, count: int, seed: int) -> None:
    """The file follows once `form` has made it."""
    workspace.scratch[_WANTED] = _Request(workspace.situation.network, count, seed)


def form(workspace: Workspace) -> Blocks:
    scene, net = workspace.scene, workspace.situation.network
    if not net.graph.observed:
        return
    remarks = {
        "One row a sample of the joint distribution, as CSV.": True,
        "Findings play no part.": scene.evidence,
        "The interventions are in force.": scene.interventions,
        "Decisions are fixed at the action taken or the best policy.": not scene.network.plain,
        "Hidden variables are left out.": net.graph.hidden,
    }
    about = " ".join(remark for remark, holds in remarks.items() if holds)
    yield markup.heading("Data from the tables") + markup.aside(about)
    most = max(workspace.kept("most samples", net, lambda: most_samples(net)), 1)
    count, seed = "download count", "download seed"
    download = op("download_samples", count=inputs.typed(count), seed=inputs.typed(seed))
    yield markup.row(
        inputs.number_field(count, "Samples", min(1000, most), least=1, most=most),
        inputs.number_field(seed, "Seed", 0, most=2**31),
        markup.button("Download .csv", download),
    )
    _deliver(workspace, net)


def _deliver(workspace: Workspace, net: Network) -> None:
    """Go on with the file that is wanted, unless the network has changed since."""
    wanted: _Request | None = workspace.scratch.pop(_WANTED, None)
    if wanted is None or wanted.network != net:
        return
    label = f"Drawing {text.plural(wanted.count, 'sample')}"
    try:
        csv = workspace.jobs.result(
            wanted, label, lambda: samples_work(net, wanted.count, wanted.seed)
        )
    except Unfinished:
        workspace.scratch[_WANTED] = wanted
        raise
    workspace.offer(text.file_name(f"{workspace.scene.title} samples", ".csv"), csv)
