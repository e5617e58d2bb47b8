"""The operators of GISMO. docs/gismo.md says what each does to a network's behaviour.

A link carries its source's output less one half. So a neuron with no bias is centre-crossing, and while it
has no input it adds nothing to others.
"""

import math

import numpy as np

from animat.genomes._creep import creep_size, reflected
from animat.genomes._gismo._editing import (
    APPLIED,
    NONE,
    Limits,
    add,
    copy_row,
    drive,
    end,
    find,
    has_node,
    influence,
    own,
    reads,
    remove,
    remove_node,
    renamed,
    sort,
)
from animat.genomes.rows import (
    BIAS,
    COLUMNS,
    FLAG,
    GATE,
    KIND,
    OTHER,
    PRODUCT,
    SOURCE,
    TARGET,
    TIME_CONSTANT,
    VALUE,
    WEIGHT,
)
from animat.kernels import Array, apart, enlarged, jit
from animat.kernels.streams import Key, below, draw, normal, poisson, uniform

(
    CREEP,
    LARGE,
    ADD_LINK,
    TOGGLE_FLAG,
    ADD_FUNCTION,
    ADD_PARAMETER,
    DUPLICATE,
    REMOVE_FUNCTION,
    REMOVE_PARAMETER,
    MERGE,
    REMOVE_SILENT,
    ABRUPT_LINK,
    ABRUPT_NODE,
    ABRUPT_UNLINK,
    ABRUPT_REMOVAL,
    FADE,
) = range(16)

_BIAS, _TIME_CONSTANT, _WEIGHT = float(BIAS), float(TIME_CONSTANT), float(WEIGHT)

# The logistic function's slope at 0, which is its steepest.
_SLOPE = 0.25
# A node that stands for a link has an input weight in this range, and is this much slower than can be.
_LEAST_SCALE, _MOST_SCALE, _STILL_FAST = 0.25, 4.0, 1.5
# New weights that are not zero reach this share of the range.
_NEW_WEIGHTS = 0.25

# The streams of one birth.
_COUNT, _SIZE, _CHOICES, _TRIES = range(4)


@jit
def mutate(
    rows: Array,
    starts: Array,
    parents: Array,
    keys: Array,
    counts: Array,
    rates: Array,
    creep: tuple[float, float],
    limits: Limits,
) -> tuple[Array, Array]:
    """The children's rows, flat, and where each child's start. A birth's operators come in a random order."""
    # A duplicate can add three rows for each, and is undone if they are too many.
    draft, before = np.empty((4 * limits.rows + 2 * FADE, COLUMNS)), np.empty((limits.rows + 1, COLUMNS))
    children, child_starts = np.empty(0), np.zeros(len(parents) + 1, np.int64)
    applied, total = np.empty(FADE + 1, np.int64), rates.sum()
    for child, parent in enumerate(parents):
        key, draft[0, 0], applied[:] = keys[child], 1, 0
        for row in range(starts[parent], starts[parent + 1]):
            copy_row(draft, end(draft), rows, row)
            draft[0, 0] += rows[row, KIND] != APPLIED
        size = creep_size(draw(key, _SIZE), creep)
        for turn in range(counts[child] if len(counts) else poisson(draw(key, _COUNT), total)):
            operator = _choose_operator(rates, total * uniform(draw(draw(key, _CHOICES), turn)))
            done = _attempt(operator, draft, before, limits, size, draw(draw(key, _TRIES), turn))
            if done != NONE:
                applied[done] += 1
        sort(draft)
        for operator, count in enumerate(applied):
            if count:
                add(draft, 0.0, float(APPLIED), float(operator), 0.0, float(count))
        start, sites = child_starts[child], (end(draft) - 1) * COLUMNS
        if start + sites > len(children):
            children = enlarged(children, start, start + sites)
        for site in range(sites):
            children[start + site] = draft[1 + site // COLUMNS, site % COLUMNS]
        child_starts[child + 1] = start + sites
    return children[: child_starts[-1]], child_starts


@apart
def _choose_operator(rates: Array, ball: float) -> int:
    """Rounding can leave the ball past the last rate, which then takes it."""
    chosen = 0
    for operator in range(len(rates)):
        if rates[operator] > 0 and ball >= 0:
            chosen, ball = operator, ball - rates[operator]
    return chosen


@apart
def _attempt(operator: int, draft: Array, before: Array, limits: Limits, size: float, key: Key) -> int:
    """What was done, or `NONE`. A change of topology that would break a limit is undone."""
    if operator in (CREEP, LARGE):
        return _change(operator, draft, limits, size, key)
    for row in range(end(draft)):
        copy_row(before, row, draft, row)
    done = _rewire(operator, draft, limits, key) and end(draft) - 1 <= limits.rows
    for row in range(1, end(draft)):
        done &= draft[row, KIND] < WEIGHT or abs(draft[row, VALUE]) <= limits.weight
    for row in range(0 if done else end(before)):
        copy_row(draft, row, before, row)
    return operator if done else NONE


@apart
def _change(operator: int, draft: Array, limits: Limits, size: float, key: Key) -> int:
    row = 1 + below(draw(key, 0), end(draft) - 1)
    kind, value = draft[row, KIND], draft[row, VALUE]
    step, fresh = size * normal(draw(key, 1)), 2 * uniform(draw(key, 1)) - 1
    if draft[row, FLAG]:
        left = abs(value) - abs(step) * limits.weight if operator == CREEP else abs(value) * fresh
        if left <= 0:
            remove(draft, row)
            return FADE
        draft[row, VALUE] = math.copysign(left, value)
    elif kind != TIME_CONSTANT:
        scale = limits.bias if kind == BIAS else limits.weight
        draft[row, VALUE] = scale and scale * (
            reflected(value / scale + step) if operator == CREEP else fresh
        )
    elif limits.slowest > limits.fastest:
        place = 2 * math.log(value / limits.fastest) / math.log(limits.slowest / limits.fastest) - 1
        draft[row, VALUE] = _time_constant(limits, reflected(place + step) if operator == CREEP else fresh)
    return operator


@apart
def _time_constant(limits: Limits, place: float) -> float:
    """From -1 to 1, evenly in its logarithm."""
    return float(min(limits.slowest, limits.fastest * (limits.slowest / limits.fastest) ** ((place + 1) / 2)))


@apart
def _rewire(operator: int, draft: Array, limits: Limits, key: Key) -> bool:
    weight = _NEW_WEIGHTS * limits.weight * (2 * uniform(draw(key, 1)) - 1)
    if operator in (ADD_LINK, ABRUPT_LINK):
        return _add_link(draft, limits, weight * (operator == ABRUPT_LINK), draw(key, 2))
    new = float(limits.first_hidden)
    while has_node(draft, new):
        new += 1
    if new >= limits.nodes and operator in (ADD_FUNCTION, ADD_PARAMETER, DUPLICATE, ABRUPT_NODE):
        return False
    time_constant = _time_constant(limits, 2 * uniform(draw(key, 2)) - 1)
    if operator == ADD_PARAMETER:
        source = _any_node(draft, limits, True, draw(key, 3))
        target = _any_node(draft, limits, False, draw(key, 4))
        _add_between(draft, new, time_constant, source, 0.0, target, _WEIGHT, weight)
        return True

    row, seen = NONE, 0
    for candidate in range(1, end(draft)):
        if _suits(operator, draft, candidate, limits):
            seen += 1
            row = candidate if below(draw(draw(key, 0), seen), seen) == 0 else row
    if row == NONE:
        return False
    node, kind, source, value = draft[row, TARGET], draft[row, KIND], draft[row, SOURCE], draft[row, VALUE]
    if operator == TOGGLE_FLAG:
        draft[row, FLAG] = 1 - draft[row, FLAG]
    elif operator in (ABRUPT_UNLINK, ABRUPT_NODE, ADD_FUNCTION):
        remove(draft, row)
        if operator == ABRUPT_NODE:
            _add_between(draft, new, time_constant, source, min(1.0, limits.weight), node, kind, value)
        elif operator == ADD_FUNCTION:
            # The smallest input weight, and so the straightest part of the curve, that the output can make up
            # for.
            scale = max(_LEAST_SCALE, abs(value) / limits.weight / _SLOPE)
            outward = min(max(value / scale / _SLOPE, -limits.weight), limits.weight)
            _add_between(draft, new, limits.fastest, source, scale, node, kind, outward)
    elif operator == DUPLICATE:
        _duplicate(draft, node, new)
    else:
        if operator == REMOVE_FUNCTION:
            inward = _only_input(draft, node)
            _redirect(draft, node, draft[inward, SOURCE], draft[inward, VALUE] * _SLOPE)
        elif operator == MERGE:
            _redirect(draft, node, _twin(draft, node, limits), 1.0)
        remove_node(draft, node)
    return True


@apart
def _suits(operator: int, draft: Array, row: int, limits: Limits) -> bool:
    """Whether an operator can take this link, or the node that has this bias."""
    node, kind = draft[row, TARGET], draft[row, KIND]
    if operator in (TOGGLE_FLAG, ABRUPT_UNLINK):
        return bool(kind >= WEIGHT)
    if operator in (ADD_FUNCTION, ABRUPT_NODE):
        return bool((kind == WEIGHT or kind == GATE) and draft[row, VALUE] != 0)  # noqa: SIM109
    if kind != BIAS or (node < limits.first_hidden and operator != DUPLICATE):
        return False
    carried, bias = influence(draft, node), abs(draft[row, VALUE])
    if operator == DUPLICATE:
        return carried > 0
    if operator == REMOVE_SILENT:
        return carried == 0
    if operator == REMOVE_PARAMETER:
        return bool(carried > 0 and carried * _SLOPE * (bias + drive(draft, node)) <= limits.tolerance)
    if operator == REMOVE_FUNCTION:
        inward = _only_input(draft, node)
        is_fast = own(draft, node, _TIME_CONSTANT) <= _STILL_FAST * limits.fastest
        is_linear = abs(draft[inward, VALUE]) <= _MOST_SCALE and carried * _SLOPE * bias <= limits.tolerance
        return bool(inward != NONE and is_fast and is_linear)
    return operator == ABRUPT_REMOVAL or _twin(draft, node, limits) != NONE


@apart
def _any_node(draft: Array, limits: Limits, or_sensor: bool, key: Key) -> float:
    chosen, seen = 0.0, 0
    for node in range(0 if or_sensor else limits.first_neuron, limits.nodes):
        if node < limits.first_hidden or has_node(draft, float(node)):
            seen += 1
            chosen = float(node) if below(draw(key, seen), seen) == 0 else chosen
    return chosen


@apart
def _add_link(draft: Array, limits: Limits, weight: float, key: Key) -> bool:
    kind = float(WEIGHT + below(draw(key, 0), limits.kinds))
    target = _any_node(draft, limits, False, draw(key, 1))
    source = _any_node(draft, limits, True, draw(key, 2))
    other = _any_node(draft, limits, True, draw(key, 3)) if kind == PRODUCT else 0.0
    if find(draft, target, kind, source, other) != NONE:
        return False
    add(draft, target, kind, source, other, weight)
    return True


@apart
def _add_between(
    draft: Array,
    node: float,
    time_constant: float,
    source: float,
    inward: float,
    target: float,
    kind: float,
    outward: float,
) -> None:
    add(draft, node, _BIAS, 0.0, 0.0, 0.0)
    add(draft, node, _TIME_CONSTANT, 0.0, 0.0, time_constant)
    add(draft, node, _WEIGHT, source, 0.0, inward)
    add(draft, target, kind, node, 0.0, outward)


@apart
def _duplicate(draft: Array, node: float, copy: float) -> None:
    for row in range(1, end(draft)):
        if reads(draft, row, node):
            draft[row, VALUE] /= 2
            source, other = renamed(draft, row, node, copy)
            add(draft, draft[row, TARGET], draft[row, KIND], source, other, draft[row, VALUE])
    for row in range(1, end(draft)):
        if draft[row, TARGET] == node:
            add(draft, copy, draft[row, KIND], draft[row, SOURCE], draft[row, OTHER], draft[row, VALUE])


@apart
def _redirect(draft: Array, node: float, stand_in: float, scale: float) -> None:
    """Give the links from a node to one whose output, times the scale, is nearly the same."""
    for row in range(1, end(draft)):
        if reads(draft, row, node) and draft[row, TARGET] != node:
            source, other = renamed(draft, row, node, stand_in)
            squared = draft[row, KIND] == PRODUCT and draft[row, SOURCE] == draft[row, OTHER]
            factor = scale * scale if squared else scale
            add(draft, draft[row, TARGET], draft[row, KIND], source, other, draft[row, VALUE] * factor)


@apart
def _only_input(draft: Array, node: float) -> int:
    """The row of a node's one link in that is not zero, if that is a plain weight from another."""
    found, count = NONE, 0
    for row in range(1, end(draft)):
        if draft[row, TARGET] == node and draft[row, KIND] >= WEIGHT and draft[row, VALUE] != 0:
            found, count = row, count + 1
    return found if count == 1 and draft[found, KIND] == WEIGHT and draft[found, SOURCE] != node else NONE


@apart
def _twin(draft: Array, node: float, limits: Limits) -> float:
    """The neuron that is most like this one, if it is near enough to stand in for it."""
    best, least, carried = float(NONE), limits.tolerance, influence(draft, node)
    for row in range(1, end(draft)):
        other = draft[row, TARGET]
        if draft[row, KIND] == BIAS and other != node and carried > 0:
            pace = abs(math.log(own(draft, node, _TIME_CONSTANT) / own(draft, other, _TIME_CONSTANT)))
            gap = abs(draft[row, VALUE] - own(draft, node, _BIAS)) + pace * drive(draft, node)
            if carried * _SLOPE * gap <= least:
                effect = (
                    carried * _SLOPE * (gap + _link_gap(draft, node, other) + _link_gap(draft, other, node))
                )
                if effect <= least:
                    best, least = other, effect
    return best


@apart
def _link_gap(draft: Array, node: float, other: float) -> float:
    """How far the links into one node are from the same links into another; half, where both have them."""
    gap = 0.0
    for row in range(1, end(draft)):
        if draft[row, TARGET] == node and draft[row, KIND] >= WEIGHT:
            match = find(draft, other, draft[row, KIND], draft[row, SOURCE], draft[row, OTHER])
            gap += (
                abs(draft[row, VALUE]) if match == NONE else abs(draft[row, VALUE] - draft[match, VALUE]) / 2
            )
    return gap
