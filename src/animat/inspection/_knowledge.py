"""What the hidden nodes know of the concepts, alone and together."""

from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from animat.errors import InputError
from animat.inspection._samples import check_threshold, observe, sample
from animat.inspection._structure import NAMES, nodes
from animat.measures.subsets import NOTHING, Predictions, subset_bound, subsets_up_to
from animat.problems import Agent
from animat.tasks import Task

FRAGMENTATION_THRESHOLD = 0.9


def node_concept_matrix(
    agent: Agent, task: Task | None = None, *, cases: ArrayLike | None = None, seed: int = 0
) -> pl.DataFrame:
    """A row for each hidden `node` and `concept`, with `bits`: I(concept; node | sensors)."""
    hidden, (task, _) = nodes(agent, task).hidden, agent.on(task)
    matrix = observe(agent, task, cases, seed).node_concept_matrix
    rows = [
        (node, concept, bits)
        for node, row in zip(hidden, matrix.tolist(), strict=True)
        for concept, bits in zip(task.concept_values, row, strict=True)
    ]
    return pl.DataFrame(rows, {"node": pl.String, "concept": pl.String, "bits": pl.Float64}, orient="row")


def fragmentation_matrix(
    agent: Agent,
    task: Task | None = None,
    *,
    largest_subset: int | None = None,
    cases: ArrayLike | None = None,
    seed: int = 0,
) -> pl.DataFrame:
    """What each subset of the hidden nodes knows of each concept (Bohm et al. 2022).

    A row has the `concept`, the `nodes` and their number, `size`; `bits`, which is I(concept; nodes) with the
    sensors not taken out; and that as a share `of_entropy`, H(concept), and `of_memory`, I(concept; all
    hidden nodes). A share of nothing is 0. Subsets go by size and then in lexical order.

    Args:
        largest_subset: Larger subsets are left out, except that of all the nodes. By default there are at
            most 4,096 subsets: all of them for up to 12 nodes.
    """
    hidden, (task, _) = nodes(agent, task).hidden, agent.on(task)
    largest = subset_bound(len(hidden), largest_subset)
    subsets = subsets_up_to(len(hidden), largest) + [tuple(range(len(hidden)))] * (largest < len(hidden))
    samples = sample(agent, task, cases, seed)
    predictions = Predictions(samples.concepts, samples.memory)
    bits = predictions.shared(subsets)
    figures = {
        "bits": bits,
        "of_entropy": bits / np.maximum(predictions.entropy, NOTHING),
        "of_memory": bits / np.maximum(predictions.known, NOTHING),
    }
    concepts = pl.DataFrame({"concept": list(task.concept_values)}, {"concept": pl.String})
    members = pl.DataFrame(
        {"nodes": [[hidden[node] for node in subset] for subset in subsets]}, {"nodes": NAMES}
    )
    return concepts.join(members, how="cross", maintain_order="left_right").with_columns(
        size=pl.col("nodes").list.len().cast(pl.Int64),
        **{name: pl.Series(values.T.ravel()) for name, values in figures.items()},
    )


def fragmentation(
    agent: Agent,
    task: Task | None = None,
    *,
    threshold: float = FRAGMENTATION_THRESHOLD,
    of: Literal["memory", "entropy"] = "memory",
    largest_subset: int | None = None,
    cases: ArrayLike | None = None,
    seed: int = 0,
) -> pl.DataFrame:
    """For each `concept`, its `fragmentation`: the fewest hidden nodes that know enough of it.

    `nodes` is the subset of that size that knows most, and `bits` what it knows. All three are null if no
    subset of up to `largest_subset` nodes is enough. `memory_bits` is what all the hidden nodes know.

    Args:
        threshold, of: Enough is this share of what the whole memory knows, or of the concept's entropy.
    """
    check_threshold(threshold)
    if of not in ("memory", "entropy"):
        raise InputError(f'of: {of!r} is not known. Pass "memory" or "entropy".')
    matrix = fragmentation_matrix(agent, task, largest_subset=largest_subset, cases=cases, seed=seed)
    largest = subset_bound(agent.brain.hidden, largest_subset)
    enough = (
        matrix.filter(pl.col(f"of_{of}") >= threshold * (1 - NOTHING), pl.col("size") <= largest)
        .sort("size", -pl.col("bits").round(9), maintain_order=True)
        .unique("concept", keep="first")
        .select("concept", pl.col("size").alias("fragmentation"), "nodes", "bits")
    )
    return (
        matrix.group_by("concept", maintain_order=True)
        .agg(memory_bits=pl.col("bits").last())
        .join(enough, on="concept", how="left", maintain_order="left")
        .select(*enough.columns, "memory_bits", largest_subset=pl.lit(largest, pl.Int64))
    )
