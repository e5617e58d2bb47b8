"""Following values through programs, from the nodes that are read to those that are written."""

import numpy as np

from animat.brains._programs.code import COLUMNS, VALUES, table_rows
from animat.brains._programs.operations import KEEP, RECALL, SENSE
from animat.kernels import Array, jit


@jit
def trace_links(code: Array, starts: Array, sensors: int, nodes: int) -> tuple[Array, Array]:
    """The links, `[program, source, target]`, and which actions and hidden nodes are written at all."""
    written = np.zeros((nodes - sensors, len(starts) - 1), np.bool_)
    links = np.zeros((len(starts) - 1, nodes, nodes), np.bool_)
    for program in range(len(links)):
        sources = np.zeros((code[starts[program] + VALUES], nodes), np.bool_)
        word = starts[program] + COLUMNS
        for value in range(1, len(sources)):
            operation, first, second, constant = code[word], code[word + 1], code[word + 2], code[word + 3]
            for node in range(nodes):
                sources[value, node] = sources[first, node] | sources[second, node]
            if operation in (SENSE, RECALL):
                sources[value, constant + sensors * (operation == RECALL)] = True
            elif operation == KEEP:
                written[constant, program] = True
                for node in range(nodes):
                    links[program, node, sensors + constant] = sources[value, node]
            word += COLUMNS * (1 + table_rows(operation, constant))
    return links, written
