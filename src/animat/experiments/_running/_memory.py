"""Whether the runs fit in memory, judged from their settings alone."""

from rich.filesize import decimal

from animat.errors import InputError
from animat.experiments._plans._plan import Plan
from animat.workers import Place, Slurm, count_workers, machine_memory

# Python with the libraries and the kernels.
_PROCESS_BYTES = 250e6

# A run's state takes up to a quarter of this, and a value in a table must stay under 4 GB.
_MOST_BYTES = 12_000_000_000


def workers_for(plan: Plan, workers: int | None, place: Place) -> int:
    """How many to plan for: by default, as many as there are cores and memory for."""
    if isinstance(place, Slurm | str) and workers is not None:
        raise InputError("workers: would have no effect, as the cluster has its own. Leave it out.")
    count, cell = count_workers(workers), max(plan.cells, key=lambda cell: cell.built.setup.bytes_needed)
    needed = int(_PROCESS_BYTES + cell.built.setup.bytes_needed)
    said = f"{cell.label}: a worker needs about {decimal(needed)} of memory"
    smaller = "a smaller population, shorter genomes or fewer cases"
    if isinstance(place, Slurm):
        if needed > (each := (place.megabytes << 20) // place.cores):
            raise InputError(
                f"{said}, and a job has {decimal(each)} a core. Raise --memory, or use {smaller}."
            )
        count = place.jobs * place.cores
    elif place is None:
        room = machine_memory() // needed
        if room < (count if workers else 1):
            remedy = f"at most {room} worker{'s' * (room > 1)}" if room else smaller
            raise InputError(f"{said}, and this machine has {decimal(machine_memory())}. Use {remedy}.")
        count = min(count, room)
    if needed > _MOST_BYTES:
        raise InputError(f"{said}, and the limit is {decimal(_MOST_BYTES)}. Use {smaller}.")
    return count
