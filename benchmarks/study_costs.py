"""Write down the CPU time of each of the dissertation's studies, for `animat studies` to list.

    python benchmarks/study_costs.py

Each is the estimate of `animat run NAME --dry-run`, from a few seconds' trial. Run this again after a change
to a study's settings or to the speed of a kernel.
"""

import json
import tempfile
import time
from pathlib import Path

import animat
from animat import studies
from animat.evolution import load_kernels


def cost_of(experiment: animat.Experiment) -> dict[str, float]:
    for cell in experiment.plan.cells:
        load_kernels(cell.built.setup)
    began, used = time.perf_counter(), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        left = animat.experiments.estimate(experiment, Path(folder), workers=1)
    # The estimate goes by the clock, which also counts the time that other programs had the core.
    share = min(1, (time.process_time() - used) / (time.perf_counter() - began))
    return {"evaluations": left.evaluations, "cpu_seconds": int(float(f"{left.seconds * share:.2g}"))}


def main() -> None:
    costs, tried = {}, {}
    for study in studies.catalogue().values():
        if study.group in ("figure", "question"):
            experiment = animat.Experiment.from_file(study.name)
            runs = (study.path, *(cell.identity for cell in experiment.plan.cells))
            costs[study.name] = tried[runs] = tried.get(runs) or cost_of(experiment)
            print(study.name, costs[study.name], flush=True)
    lines = (f"  {json.dumps(name)}: {json.dumps(cost)}" for name, cost in costs.items())
    studies.COSTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
