"""The columns of each table of results, in order. The manual's reference is made from these."""

from typing import NamedTuple

import polars as pl

from animat.measures import CATALOGUE


class Column(NamedTuple):
    dtype: type[pl.DataType]
    meaning: str


_RUN = {
    "condition": Column(pl.String, "The condition's name."),
    "replicate": Column(pl.Int64, "The run's number within its condition and sweep point, from 0."),
    "seed": Column(pl.Int64, "The run's own seed. A column for each swept key follows."),
}

_AGENT = {
    "score": Column(
        pl.Float64, "The task's score on all training cases: in the built-in tasks, the fraction correct."
    ),
    "R": Column(
        pl.Float64,
        "What memory knows about the concepts beyond what the sensors show, in bits. Null without concepts.",
    ),
    "R_floor": Column(pl.Float64, "The R that the same memory would score by chance."),
    "Sn": Column(pl.Float64, "Smearedness of nodes, in bits."),
    "Sc": Column(pl.Float64, "Smearedness of concepts, in bits."),
    "gates": Column(pl.Int64, "Genes that code for a gate or a tree's node, working or not; otherwise null."),
    "neurons": Column(pl.Int64, "The neurons of a CTRNN or CiTRuS network; otherwise null."),
    "weights": Column(pl.Int64, "Its weights of every kind, those at zero included."),
    "links": Column(pl.Int64, "Distinct links from one node to another, working or not."),
    "one_cycles": Column(pl.Int64, "Links from a node to itself."),
    "two_cycles": Column(pl.Int64, "Links between two nodes that are also linked the other way."),
    "genome_length": Column(pl.Int64, "Sites in the genome."),
}

_GENERATION = {"generation": Column(pl.Int64, "The generation; the founders are 0.")}

COLUMNS = {
    "runs": {
        **_RUN,
        **_AGENT,
        "final_best_score": Column(pl.Float64, "The highest score in the last generation."),
        "best_score": Column(pl.Float64, "The highest score in any generation on the last task."),
        "generations": Column(
            pl.Int64, "The last generation, which is earlier if the run stopped when solved."
        ),
        "evaluations": Column(pl.Int64, "Agents born, the founders included."),
        "solved_at": Column(pl.Int64, "Evaluations up to and including the first solving agent, or null."),
        "cpu_seconds": Column(pl.Float64, "The run's share of its batch's processor time."),
    },
    "lineage": {
        **_RUN,
        **_GENERATION,
        **_AGENT,
        "id": Column(pl.Int64, "The ancestor's birth number within its run, from 0."),
        "parent": Column(pl.Int64, "Its parent's birth number, or null for a founder."),
        "mate": Column(pl.Int64, "Its second parent's, or null."),
        "operator": Column(
            pl.String, "How it came to be: founder, seeded, mutation, crossover, copy, crawl or informed."
        ),
        "born": Column(
            pl.Int64, "The generation of its birth. An elite stands for the line until its child is born."
        ),
    },
    "generations": {
        **_RUN,
        **_GENERATION,
        "best_score": Column(pl.Float64, "The highest score in the population, on that generation's cases."),
        "mean_score": Column(pl.Float64, "The population's mean score."),
        "sd_score": Column(pl.Float64, "The standard deviation of its scores."),
        "genome_length": Column(pl.Float64, "The mean number of sites."),
        "population": Column(pl.Int64, "Its size; for MAP-Elites, the filled cells."),
        "distinct_networks": Column(
            pl.Int64, "Different networks among the newborn, not counting parts of gates that do nothing."
        ),
    },
    "snapshots": {
        **_RUN,
        **_GENERATION,
        "id": Column(pl.Int64, "The agent's birth number within its run."),
        **_AGENT,
    },
    "schemas": {
        **_RUN,
        **_GENERATION,
        "schema": Column(pl.String, "One of `problem.schemas`."),
        "count": Column(pl.Int64, "Its instances among the generation's newborn."),
        "relative_fitness": Column(pl.Float64, "Their mean fitness over that of all the newborn."),
        "next_bound": Column(
            pl.Float64, "The least count that the schema theorem expects next. Null but for the simple GA."
        ),
    },
    "operators": {
        **_RUN,
        "operator": Column(pl.String, "One of a graph genome's operators."),
        "births": Column(pl.Int64, "The births that it had a part in."),
        "alone": Column(pl.Int64, "Those in which it was applied once, and nothing else was."),
        "neutral": Column(pl.Int64, "Those of the last whose fitness was within 0.1% of the parent's."),
        "fixed": Column(pl.Int64, "Its births on the line of descent."),
    },
}

_STEP = {"step": Column(pl.Int64, "The world's step; the start is 0.")}

ECOLOGY_COLUMNS = {
    "runs": {
        **_RUN,
        "steps": Column(pl.Int64, "The step in which the last agent died, or else the limit."),
        "extinct": Column(pl.Boolean, "Whether it did. If not, the run's survival is censored."),
        "agents": Column(pl.Int64, "The agents alive at the end."),
        "births": Column(pl.Int64, "Agents born, not counting the founders."),
        "agent_steps": Column(pl.Int64, "The turns that all its agents took."),
        "cpu_seconds": Column(pl.Float64, "The run's processor time."),
    },
    "census": {
        **_RUN,
        **_STEP,
        "agents": Column(pl.Int64, "Living agents."),
        "carnivores": Column(pl.Int64, "Living carnivores."),
        "plants": Column(pl.Int64, "Standing plants."),
        "births": Column(pl.Int64, "Agents born so far."),
        "starved": Column(pl.Int64, "Agents that have run out of energy so far."),
        "killed": Column(pl.Int64, "Agents that have died of wounds, or with their tree, so far."),
        "meals": Column(pl.Int64, "Plants eaten so far."),
        "agent_steps": Column(pl.Int64, "Turns that agents have taken so far."),
    },
    "genes": {
        **_RUN,
        **_STEP,
        "network": Column(pl.String, "evaluation, action, or none for the sites that code for nothing."),
        "about": Column(pl.String, "What the weights' inputs show: a kind of thing, or the agent's body."),
        "substitutions": Column(
            pl.Float64, "Flips of a site since the founders, along the line that handed it to a living agent."
        ),
        "generations": Column(pl.Float64, "Births along that line. Both are means over sites and agents."),
        "weight": Column(
            pl.Float64,
            "The mean inherited weight: above 0, a liking for the thing, or an urge to approach it.",
        ),
    },
}

# Columns of `tests` and of the analyses, which stand beside the swept values too.
_DERIVED = {
    *(
        "failure",
        "planned",
        "closing",
        "agents",
        "point",
        "network",
        "case_scores",
        "value",
        "test",
        "variant",
        "runs",
        "solved",
        "baseline_runs",
        "runs_needed",
    ),
    *(
        "kind",
        "share",
        "of",
        "count",
        "size",
        "angle",
        "sector",
        "births",
        "step_count",
        "baseline_step_count",
        "D",
        "p_pooled",
    ),
    *(
        "score_change",
        "R_change",
        "median",
        "until",
        "ended",
        "events",
        "filled",
        "neutral_share",
        "fixation_rate",
        "at",
    ),
    *("difference", "low", "high", "superiority", "p", "p_holm", "verdict", "correlation"),
}

# And those that only some kinds of run have.
_OF_SUBJECT = {
    "problem": {"bound", "excess", "architecture", "error", "accuracy", "connections"},
    "ecology": {"other", "surviving", "since", "rate"}.union(*ECOLOGY_COLUMNS.values()),
}


def drawable(table: str) -> list[str]:
    """The columns that every agent or population has a figure in."""
    labels = {*_RUN, *_GENERATION, "id", "parent", "mate", "operator", "born", "solved_at"}
    return [name for name in COLUMNS[table] if name not in labels]


def is_column(name: str, subject: str = "task") -> bool:
    """Whether some table of results has a column of this name, whatever is swept."""
    return (
        name.removesuffix("_se") in _DERIVED
        or name in CATALOGUE
        or name.startswith(("test.", "bin.", "gates.", "low.", "high."))
        or any(name.removesuffix("_se") in table for table in COLUMNS.values())
        or name.removesuffix("_se") in _OF_SUBJECT.get(subject, ())
    )
