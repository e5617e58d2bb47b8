"""Any mix of gates, as a program. Each gate reads the nodes as they were, and adds to what they will be."""

import numpy as np

from animat.brains._draws import LIMIT_TILES, write_sums, write_table
from animat.brains._genes import Genes
from animat.brains._markov import _genes as layout
from animat.brains._markov._genes import READ, SLOTS, WRITE, address, read_weights, slots_used, truth_column
from animat.brains._markov._nodes import NOWHERE, NodeLayout
from animat.brains._markov._tables import truth_table
from animat.brains._programs import Programs, learning, operations as op
from animat.brains._programs.code import ROWS_PER_TILE, ZERO, emit, finish, new_draft
from animat.brains._programs.operations import as_constant
from animat.genomes import signed
from animat.kernels import Array, inline, jit
from animat.kernels.tiles import REALS

# The most that a gate adds to a draft: a table of chances, and the instructions around it.
_ROWS_PER_GATE = (16 + LIMIT_TILES) * ROWS_PER_TILE + 4 * SLOTS

_GP_OPERATIONS = np.array(
    [op.CONSTANT, op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE, op.SIN, op.COS, op.LOG, op.EXP]
)
_IDENTITY, _GAUSSIAN = -1, -2
_NEAT_FUNCTIONS = np.array([_IDENTITY, op.SIN, op.COS, op.ABSOLUTE, _GAUSSIAN])


def gate_programs(genes: Genes, nodes: NodeLayout, sizes: tuple[int, int, int], real: bool) -> Programs:
    code, starts = _translate(*genes, nodes.nodes, nodes.address_sites, sizes[0], sizes[1] + sizes[2])
    return Programs.of(code, starts, sizes, real)


@jit
def _translate(
    genes: Array, starts: Array, nodes: Array, address_sites: int, sensors: int, written: int
) -> tuple[Array, Array]:
    draft = new_draft(sensors, written, starts, _ROWS_PER_GATE)
    code, code_starts = np.empty(64 * len(genes), np.int32), np.zeros(len(starts), np.int64)
    results = np.empty(written, np.int64)
    sources = np.empty(SLOTS, np.int64)
    outputs = np.empty(SLOTS, np.int64)
    for genome in range(len(starts) - 1):
        results[:] = ZERO
        for gene in range(starts[genome], starts[genome + 1]):
            inputs = sources[: slots_used(genes, gene, READ)]
            for slot in range(len(inputs)):
                inputs[slot] = nodes[READ, address(genes, gene, READ, slot, address_sites)]
            used = outputs[: slots_used(genes, gene, WRITE)]
            _emit_gate(draft, genes, gene, nodes, address_sites, inputs, used)
            for output in range(len(used)):
                target = nodes[WRITE, address(genes, gene, WRITE, output, address_sites)]
                if target != NOWHERE:
                    node = target - 1 - sensors
                    results[node] = emit(draft, op.ADD, results[node], used[output], 0)
        code, code_starts[genome + 1] = finish(draft, results, code, code_starts[genome])
    return code, code_starts


@jit
def _emit_gate(
    draft: Array, genes: Array, gene: int, nodes: Array, address_sites: int, inputs: Array, outputs: Array
) -> None:
    """Set `outputs` to the values that one gate gives."""
    codon, first = genes[gene, 0], layout.body_start(address_sites)
    body = genes[gene, first:]
    if codon == layout.GP:
        _emit_gp(draft, body, inputs, outputs)
    elif codon == layout.ANN:
        _emit_ann(draft, body, inputs, outputs)
    elif codon == layout.NEAT:
        outputs.fill(_emit_neat(draft, body, inputs))
    elif codon == layout.DETERMINISTIC:
        _emit_deterministic(draft, truth_table(genes, gene, address_sites), inputs, outputs)
    else:
        learns, feedback = codon == layout.FEEDBACK, ZERO
        for signal in range(layout.SIGNALS * learns - 1, -1, -1):
            source = nodes[READ, layout.signal_address(genes, gene, signal, address_sites)]
            feedback = emit(draft, op.APPEND_BIT, feedback, source, 0)
        _emit_chance(draft, body, inputs, outputs, learns, feedback)


@jit
def _emit_row(draft: Array, inputs: Array) -> int:
    """The first input is the lowest bit of the row's number."""
    row = ZERO
    for slot in range(len(inputs) - 1, -1, -1):
        row = emit(draft, op.APPEND_BIT, row, inputs[slot], 0)
    return row


@inline
def _emit_deterministic(draft: Array, table: np.uint64, inputs: Array, outputs: Array) -> None:
    row = _emit_row(draft, inputs)
    for slot in range(len(outputs)):
        column = truth_column(table, slot) & (1 << (1 << len(inputs))) - 1
        outputs[slot] = emit(draft, op.LOOK_UP, row, ZERO, column) if column else ZERO


@inline
def _emit_chance(
    draft: Array, body: Array, inputs: Array, outputs: Array, learns: bool, feedback: int
) -> None:
    row, rows = _emit_row(draft, inputs), 1 << len(inputs)
    operation, tiles = (op.LEARN, rows + 1) if learns else (op.CHOOSE, LIMIT_TILES + rows)
    choice = emit(draft, operation, row, feedback, tiles * ROWS_PER_TILE)
    _write_table(draft, choice + 1, body, rows, 1 << len(outputs), learns)
    for slot in range(len(outputs)):
        # The first output is the column's highest bit.
        outputs[slot] = emit(
            draft, op.LOOK_UP, choice, ZERO, layout.NUMBERS_WITH_BIT[len(outputs) - 1 - slot]
        )


@inline
def _emit_ann(draft: Array, body: Array, inputs: Array, outputs: Array) -> None:
    for slot in range(len(outputs)):
        neuron = body[slot * (1 + SLOTS) :]
        bias = emit(draft, op.CONSTANT, ZERO, ZERO, as_constant(signed(neuron[0])))
        outputs[slot] = _emit_neuron(draft, bias, neuron[1:], inputs)


@inline
def _emit_gp(draft: Array, body: Array, inputs: Array, outputs: Array) -> None:
    operation = _GP_OPERATIONS[body[0] % len(_GP_OPERATIONS)]
    for slot in range(len(outputs)):
        if operation == op.CONSTANT:
            outputs[slot] = emit(draft, operation, ZERO, ZERO, as_constant(signed(body[1 + slot])))
        elif operation >= op.SIN:
            fresh = slot < len(inputs)
            outputs[slot] = (
                emit(draft, operation, inputs[slot], ZERO, 0) if fresh else outputs[slot - len(inputs)]
            )
        elif slot:
            outputs[slot] = outputs[0]
        else:
            outputs[0] = inputs[0]
            for other in range(1, len(inputs)):
                outputs[0] = emit(draft, operation, outputs[0], inputs[other], 0)


@jit
def _emit_neuron(draft: Array, total: int, weights: Array, inputs: Array) -> int:
    for slot, source in enumerate(inputs):
        if source != NOWHERE:
            total = emit(draft, op.ADD_SCALED, total, source, as_constant(signed(weights[slot])))
    return emit(draft, op.TANH, total, ZERO, 0)


@inline
def _emit_neat(draft: Array, body: Array, inputs: Array) -> int:
    function = _NEAT_FUNCTIONS[body[0] % len(_NEAT_FUNCTIONS)]
    value = _emit_neuron(draft, ZERO, body[1:], inputs)
    if function == _GAUSSIAN:
        function, value = op.EXP, emit(draft, op.SUBTRACT, ZERO, emit(draft, op.MULTIPLY, value, value, 0), 0)
    return value if function == _IDENTITY else emit(draft, function, value, ZERO, 0)


@jit
def _write_table(draft: Array, first_row: int, body: Array, rows: int, columns: int, learns: bool) -> None:
    table = draft[first_row:].reshape(-1).view(np.float32)
    weights = np.zeros(layout.CHANCE_TABLE_SITES, np.uint8)
    read_weights(weights, body, rows, columns)
    if not learns:
        write_table(table, 0, weights, rows)
    else:
        write_sums(table, 0, weights, rows)
        rules, sites = table[REALS * rows : REALS * (rows + 1)], body[layout.CHANCE_TABLE_SITES :]
        rules[:] = 0
        for signal in range(2):
            rules[learning.DEPTHS + signal] = sites[signal] % (1 + learning.MAX_REMEMBERED)
        for slot in range(2 * learning.MAX_REMEMBERED):
            rules[learning.LEVELS + slot] = sites[2 + slot] / 255
