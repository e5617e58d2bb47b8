"""Schemas in a brood, and what the schema theorem says of the next."""

from collections.abc import Sequence

import numpy as np

from animat.genomes import Genomes, Schema
from animat.kernels import Array
from animat.kernels.records import Record
from animat.search import GA, Search


def count_schemas(schemas: Sequence[Schema], search: Search, genomes: Genomes, log_fitness: Array) -> Record:
    """Columns, with a row for each schema of each run in turn."""
    fitness = np.exp(log_fitness - log_fitness.max(axis=1, keepdims=True))[:, None]
    held = np.stack([schema.matches(genomes).reshape(log_fitness.shape) for schema in schemas], axis=1)
    counts, selected = held.sum(axis=2), (held * fitness).sum(axis=2) / fitness.mean(axis=2)
    survival = [
        (1 - search.crossover * schema.split) * schema.unmutated
        if isinstance(search, GA) and search.is_simple
        else np.nan
        for schema in schemas
    ]
    return {
        "schema": np.array([schema.pattern for schema in schemas] * len(counts), object),
        "count": counts.ravel(),
        "relative_fitness": (selected / np.where(counts, counts, np.nan)).ravel(),
        "next_bound": (selected * survival).ravel(),
    }
