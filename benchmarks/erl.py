"""World AL under ERL: agent steps a second on one core, and memory against the length of a run.

Each row is a whole `animat run` of the same three populations, start-up and writing included.
"""

import tempfile

from timing import ANIMAT, measure, print_header, print_row

import animat


def worlds() -> None:
    animat.ecology.World().advance(1)
    print_header("Limit", "Runs that reached it", "Agent steps", "Millions a CPU second", "Peak MB")
    for steps in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as out:
            command = [*ANIMAT, "run", "study.toml", "--workers", "1", "--out", out]
            cost = measure(command, f"replicates = 3\necology.steps = {steps}")
            runs = animat.load(out).runs
        work, lasted = runs["agent_steps"].sum(), (~runs["extinct"]).sum()
        print_row(
            f"{steps:,}",
            lasted,
            f"{work:,}",
            f"{work / cost.cpu_seconds / 1e6:.1f}",
            f"{cost.peak_megabytes:.0f}",
        )
