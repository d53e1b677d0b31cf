"""Operations of the Data tool."""

from typing import Annotated, Literal

from msgspec import Meta

from board import layout
from board.workspace import Workspace, operation
from board.workspace.typed_rows import TypedRows, without_typed_rows
from engine import InvalidQuery, Scene
from engine.data.values import NEW, with_new_states
from engine.learning import with_states_from
from engine.learning.fitting import Prior

from . import matching
from .upload import Data


def _data(workspace: Workspace) -> Data:
    data: Data | None = workspace.scratch.get("data")
    if data is None:
        raise InvalidQuery("The cases are no longer here. Upload them again.")
    return data


@operation("open_data")
def open_data(workspace: Workspace, name: str, content: bytes) -> None:
    workspace.scratch["data"] = Data(name, content, workspace.jobs)


@operation("reopen_data")
def reopen_data(workspace: Workspace, encoding: str) -> None:
    _data(workspace).encoding = encoding


@operation("choose_prior")
def choose_prior(workspace: Workspace, prior: Prior) -> None:
    _data(workspace).prior = prior


@operation("weigh_prior")
def weigh_prior(workspace: Workspace, strength: Annotated[float, Meta(ge=0, le=1e9)]) -> None:
    _data(workspace).strength = strength


@operation("use_fitted_tables")
def use_fitted_tables(workspace: Workspace) -> None:
    fitted = _data(workspace).fit(workspace.scene.network)
    workspace.commit(
        without_typed_rows(workspace.scene, fitted.counts).with_network(fitted.network)
    )


@operation("name_column", naming=("name",))
def name_column(workspace: Workspace, column: int, name: str) -> None:
    """The empty name leaves the column out. A variable leaves the column that it had."""
    data, name = _data(workspace), name.strip()
    if name and not workspace.scene.network.node(name).discrete:
        raise InvalidQuery(f"{name} is a utility, so no column holds its states.")
    data.names = {at: "" if own == name else own for at, own in data.names.items()} | {column: name}


@operation("confirm_columns")
def confirm_columns(workspace: Workspace) -> None:
    data = _data(workspace)
    if problem := data.headless(workspace.scene.network):
        if not any(names := data.column_names(problem)):
            raise InvalidQuery("Give at least one column its variable.")
        data.header = names


@operation("map_value")
def map_value(workspace: Workspace, node: str, value: str, state: str | bool | None) -> None:
    """`state` is a state, True for a new one, or None for a missing value."""
    if isinstance(state, str):
        workspace.scene.network.node(node).index(state)
    meaning = state if isinstance(state, str) else NEW if state else None
    _data(workspace).picks.setdefault(node, {})[value] = meaning


@operation("confirm_values")
def confirm_values(workspace: Workspace) -> None:
    data, scene = _data(workspace), workspace.scene
    asked = data.questions(scene.network)
    _restate(workspace, with_new_states(scene, asked, _half_typed(scene)))
    data.values = data.values | asked


@operation("states_from_data")
def states_from_data(workspace: Workspace) -> None:
    data, scene = _data(workspace), workspace.scene
    asked = data.questions(scene.network)
    columns = data.columns(scene.network)
    _restate(workspace, with_states_from(scene, columns, asked, _half_typed(scene)))
    data.values = data.values | asked


def _half_typed(scene: Scene) -> set[str]:
    """The nodes whose states a half-typed row tells apart."""
    return {name for row in TypedRows.of(scene).rows for name in (row.node, *row.given)}


def _restate(workspace: Workspace, scene: Scene) -> None:
    old = workspace.scene.network
    if scene.network != old:
        workspace.commit(layout.with_room(scene))
        workspace.tell(matching.changes(old, scene.network))


@operation("match_again")
def match_again(workspace: Workspace, what: Literal["columns", "values"]) -> None:
    """Go back to a question, with the last answers picked."""
    data = _data(workspace)
    data.values = {}
    if what == "columns":
        data.header = None


@operation("close_data")
def close_data(workspace: Workspace) -> None:
    workspace.scratch.pop("data", None)
