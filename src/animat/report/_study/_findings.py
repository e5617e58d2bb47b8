"""The comparisons, in plain words."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import polars as pl

from animat.experiments import describe_point

# Past this many comparisons a count is easier to read than a sentence for each.
_MAX_SENTENCES = 6
_MAX_RUNS_ADVISED = 10_000


def findings(comparisons: pl.DataFrame, measure: str, baseline: str, axes: Sequence[str]) -> list[str]:
    """What the comparisons of one measure show, and where there are too few replicates to tell."""
    if len(comparisons) <= _MAX_SENTENCES:
        return [_sentence(row, measure, baseline, axes) for row in comparisons.iter_rows(named=True)]
    counts = Counter(comparisons["verdict"])
    sentence = (
        f"Of {len(comparisons)} comparisons with “{baseline}”, {measure} is higher in {counts['higher']} "
        f"and lower in {counts['lower']}."
    )
    if untold := counts["unresolved"] + counts["too few runs"]:
        sentence += f" In {untold} there are too few replicates to tell."
    return [sentence]


def survival(times: pl.DataFrame, pairs: pl.DataFrame, axes: Sequence[str]) -> list[str]:
    """Who outlasts whom. Over a sweep, only how often the tests can tell."""
    found = pairs.filter(pl.col("verdict") != "unresolved")
    if axes:
        return [f"Of {len(pairs)} pairs of conditions, {len(found)} differ in how long they last."] * bool(
            len(pairs)
        )
    wins = [
        (own, other) if verdict == "longer" else (other, own)
        for own, other, verdict in found["condition", "other", "verdict"].iter_rows()
    ]
    beaten = {name: [f"“{loser}”" for winner, loser in wins if winner == name] for name in times["condition"]}
    return [
        f"“{row['condition']}” reached the limit in {row['runs'] - row['extinct']:,} of {row['runs']:,} runs"
        + ("." if row["median"] is None else f", and half had died out by step {row['median']:,}.")
        + (f" It outlasts {', '.join(losers)}." if (losers := beaten[row["condition"]]) else "")
        for row in sorted(times.to_dicts(), key=lambda row: -len(beaten[row["condition"]]))
    ]


def architectures(compared: pl.DataFrame) -> list[str]:
    sentences = []
    for name in ("layered", "complete") if len(compared) else ():
        own = compared.filter(architecture=name)
        found = own.filter(pl.col("p_holm") < 0.05)["difference"]
        sentences.append(
            f"On new seeds, the evolved architectures score higher than the {name} one in "
            f"{(found > 0).sum()} of {len(own)} comparisons, and lower in {(found < 0).sum()}."
        )
    return sentences


def correlations(table: pl.DataFrame, measure: str, axes: Sequence[str]) -> list[str]:
    """Which way each goes, where its interval says so."""
    rising, falling = int((table["low"] > 0).sum()), int((table["high"] < 0).sum())
    if len(table) > _MAX_SENTENCES:
        untold = len(table) - rising - falling
        return [
            f"Of {len(table)} correlations of {measure}, {rising} are above 0 and {falling} below."
            + f" In {untold} there are too few runs to tell." * bool(untold)
        ]
    sentences = []
    for row in table.drop_nulls("correlation").iter_rows(named=True):
        way = "above 0" if row["low"] > 0 else "below 0" if row["high"] < 0 else "not shown to differ from 0"
        sentences.append(
            f"For “{row['condition']}”{_at(row, axes)}, the correlation of {measure} is {way} "
            f"({signed(row['correlation'])}, 95% interval {interval_text(row)})."
        )
    return sentences


def soonest(times: pl.DataFrame, baseline: str, axes: Sequence[str]) -> list[str]:
    """At each point of the sweep, the condition with the lowest median, beside the baseline."""
    sentences = []
    for own in (times.partition_by(axes) if axes else [times])[:_MAX_SENTENCES]:
        rows = {row["condition"]: row for row in own.sort("median", nulls_last=True).iter_rows(named=True)}
        best = next(iter(rows.values()))
        if best["median"] is None:
            sentences.append(f"No condition{_at(best, axes)} solved half of its runs.")
            continue
        sentence = (
            f"“{best['condition']}”{_at(best, axes)} has the lowest median: {best['median']:,} evaluations."
        )
        if best["p_holm"] is not None:
            median, p = rows[baseline]["median"], p_text(best["p_holm"])
            slower = f"needs {median / best['median']:.1f} times as many" if median else "solved under half"
            sentence += f" “{baseline}” {slower} (p = {p})."
        sentences.append(sentence)
    return sentences


def measure_text(column: str, test: str | None) -> str:
    return f"{column} in the test “{test}”" if test else column


def verdict_text(row: dict[str, Any]) -> str:
    return str(row["verdict"]) if row["verdict"] in ("higher", "lower") else "too few replicates to tell"


def interval_text(row: dict[str, Any]) -> str:
    return "none" if row["low"] is None else f"{signed(row['low'])} to {signed(row['high'])}"


def signed(value: float) -> str:
    return f"{value:+.3f}".replace("-", "\N{MINUS SIGN}")


def reached_text(count: int | None) -> str:
    return "not reached" if count is None else f"{count:,}"


def p_text(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else f"{p:.0e}" if p > 1e-300 else "< 1e-300"


def _at(row: dict[str, Any], axes: Sequence[str]) -> str:
    return f" at {describe_point({axis: row[axis] for axis in axes})}" if axes else ""


def _sentence(row: dict[str, Any], measure: str, baseline: str, axes: Sequence[str]) -> str:
    at = _at(row, axes)
    interval = "" if row["low"] is None else f", 95% interval {interval_text(row)}"
    figures = f"(difference of means {signed(row['difference'])}{interval}; p = {p_text(row['p_holm'])})"
    pair = f"“{row['condition']}” and “{baseline}”{at}"
    match row["verdict"]:
        case "higher" | "lower" as verdict:
            return f"“{row['condition']}” ends with a {verdict} {measure} than “{baseline}”{at} {figures}."
        case "too few runs":
            return (
                f"There are too few replicates to tell whether {pair} differ in {measure}: with "
                f"{row['runs']} and {row['baseline_runs']}, no outcome could be significant. "
                "Raise replicates."
            )
    needed = row["runs_needed"]
    advice = (
        f"An effect of the size seen would take roughly {float(f'{needed:.2g}'):,.0f} replicates to show."
        if needed and needed <= _MAX_RUNS_ADVISED
        else "The runs show next to no difference, which does not prove that there is none."
    )
    return f"There are too few replicates to tell whether {pair} differ in {measure} {figures}. {advice}"
