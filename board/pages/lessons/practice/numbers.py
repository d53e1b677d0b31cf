"""Questions about inference: a change of belief, a new factor, and a sample's weight."""

import math
from collections.abc import Iterable

import msgspec

from board.view import EdgeMark, NodeMark, markup, numerals, text
from board.view.markup import escape
from board.view.notation import PLAIN
from engine.practice import Answer, Belief, NewFactor, Weight
from engine.practice.belief import Rivalry
from engine.practice.weight import SHOWN_FIGURES, Entry

from .graphs import trail_view
from .stage import Posed, Solved, Stage


def pose_belief(question: Belief, stage: Stage) -> Posed:
    known = [stage.value(name, state, "observed") for name, state in question.known.items()]
    prompt = (
        (f"You know that {text.listing(known)}, and then learn" if known else "You learn")
        + f" that {stage.value(*question.finding, 'y')}. Will your belief in "
        + f"{stage.value(*question.target, 'x')} rise, fall or stay?"
    )
    if question.causal:
        data = markup.note("Noisy-OR: any parent that is yes may make its child yes.")
    else:
        tables = "".join(_table(stage, name) for name in question.tables)
        data = f"<details><summary>The tables</summary>{tables}</details>"
    choices = {answer: answer.capitalize() for answer in question.MIX}
    return Posed(prompt, (stage.drawing(_belief_marks(question)),), data, choices)


def _belief_marks(question: Belief) -> dict[str, NodeMark]:
    marks = {name: NodeMark("observed", "seen", state) for name, state in question.known.items()}
    marks[question.finding[0]] = NodeMark("y", "new", question.finding[1])
    marks[question.target[0]] = NodeMark("x", "?", f"{question.target[1]}?")
    return marks


def solve_belief(question: Belief, stage: Stage, answer: Answer | None) -> Solved:
    x, y = question.target[0], question.finding[0]
    drawing, reason = trail_view(stage, x, y, tuple(question.known))
    before, after = (escape(numerals.probability(p)) for p in (question.before, question.after))
    stays = question.solution == "stay"
    words = f"stays at {before}" if stays else f"{question.solution}s from {before} to {after}"
    reason += "".join(f" {_rivalry(stage, each)}" for each in question.rivalries)
    marks = dict(drawing.nodes)
    for name, mark in _belief_marks(question).items():
        marks[name] = msgspec.structs.replace(mark, note=marks[name].note or mark.note)
    shown = numerals.probability(question.before) + f" → {numerals.probability(question.after)}" * (
        not stays
    )
    marks[x] = NodeMark("x", {"rise": "↑", "fall": "↓", "stay": "="}[question.solution], shown)
    return Solved(f"It {words}.", reason, (msgspec.structs.replace(drawing, nodes=marks),))


def _rivalry(stage: Stage, rivalry: Rivalry) -> str:
    near, far = (stage.value(name, "yes") for name in (rivalry.near, rivalry.far))
    effect = stage.name(rivalry.effect)
    if rivalry.explained_away:
        return f"{near} gains belief and can account for {effect}, which explains {far} away."
    return f"{near} loses belief, so {far} is needed more to account for {effect}."


def _table(stage: Stage, name: str) -> str:
    net = stage.scene.network
    node = net[name]
    header = [*map(stage.title, node.parents), *(f"{node.title} = {s}" for s in node.states)]
    rows = (
        [*map(escape, net.row_states(name, i)), *map(_number, row)]
        for i, row in enumerate(node.table.reshape(-1, len(node.states)).tolist())
    )
    return markup.table(header, rows, labels=len(node.parents))


def pose_factor(question: NewFactor, stage: Stage) -> Posed:
    prompt = "Elimination starts with one factor a table. "
    if question.observed:
        prompt += f"{stage.names(question.observed, 'observed')} is observed. "
    variable = stage.name(question.variable, "target")
    if question.earlier:
        order = ", then ".join(map(stage.name, question.earlier))
        prompt += f"It sums out {order}, and now {variable}."
    else:
        prompt += f"It sums out {variable} first."
    prompt += " Which variables does the new factor mention?"
    return Posed(prompt, (stage.drawing(_factor_marks(question)),), clickable=question.choices)


def _factor_marks(question: NewFactor) -> dict[str, NodeMark]:
    marks = dict.fromkeys(question.observed, NodeMark("observed", "seen"))
    for i, name in enumerate(question.earlier, 1):
        marks[name] = NodeMark("blocked", f"Σ {i}")
    return marks | {question.variable: NodeMark("target", "Σ now")}


def solve_factor(question: NewFactor, stage: Stage, answer: Answer | None) -> Solved:
    net, scope = question.network, question.solution

    def listed(names: Iterable[str]) -> str:
        return ", ".join(map(stage.title, names))

    def table(name: str) -> str:
        return PLAIN.probability([stage.title(name)], map(stage.title, net[name].parents))

    factors = {table(name): net[name].family for name in question.tables_used}
    factors |= {f"τ({listed(over)})": over for over in question.factors_used.values()}
    marks = _factor_marks(question)
    for name in scope:
        source = next(factor for factor, over in factors.items() if name in over)
        marks[name] = NodeMark("marked", "✓", f"in {source}" if len(source) < 18 else "")
    marks, faults = stage.mistakes(marks, scope, answer)
    edges = {(p, n): EdgeMark("marked") for n in question.tables_used for p in net[n].parents}
    reason = (
        f"{stage.name(question.variable, 'target')} appears in "
        f"{text.listing(map(escape, factors), 8)}, and the new factor keeps every other "
        f"{'unobserved ' * bool(question.observed)}variable there."
    )
    if question.factors_used:
        reason += f" τ marks what is left from summing out {stage.names(question.factors_used)}."
    drawing = stage.drawing(marks, edges=edges, legend=[("marked", "multiplied")])
    return Solved(f"It mentions {stage.set(scope, 'marked')}.", reason + faults, (drawing,))


def pose_weight(question: Weight, stage: Stage) -> Posed:
    fixed = (stage.value(name, question.sample[name], "observed") for name in question.observed)
    prompt = (
        f"Likelihood weighting fixes {text.listing(fixed)}, and draws the other states shown. "
        "What is this sample's weight?"
    )
    rows = ([_entry(stage, entry), _number(entry.probability)] for entry in question.entries)
    data = markup.table(["From the tables", ""], rows)
    return Posed(prompt, (stage.drawing(_sample_marks(question)),), data)


def _sample_marks(question: Weight) -> dict[str, NodeMark]:
    marks = {name: NodeMark(note=state) for name, state in question.sample.items()}
    return marks | {n: NodeMark("observed", "seen", question.sample[n]) for n in question.observed}


def solve_weight(question: Weight, stage: Stage, answer: Answer | None) -> Solved:
    marks = _sample_marks(question)
    edges = {
        (p, entry.variable): EdgeMark("observed")
        for entry in question.factors
        for p, _ in entry.given
    }
    for entry in question.factors:
        note = f"{entry.state}: × {_number(entry.probability)}"
        marks[entry.variable] = NodeMark("observed", "seen", note)
    terms = (f"{_entry(stage, entry)} = {_number(entry.probability)}" for entry in question.factors)
    reason = "<br>".join(["Multiply the findings' entries alone:", *terms])
    drawing = stage.drawing(marks, edges=edges)
    weight = numerals.from_log(math.log(question.weight))
    return Solved(f"The weight is {weight}.", reason, (drawing,))


def _entry(stage: Stage, entry: Entry) -> str:
    given = (stage.equation(*pair) for pair in entry.given)
    return escape(PLAIN.probability([stage.equation(entry.variable, entry.state)], given))


def _number(probability: float) -> str:
    return numerals.significant(probability, SHOWN_FIGURES)
