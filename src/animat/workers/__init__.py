"""Where jobs run: in this process, in others on this machine, or on a cluster. It knows nothing of runs."""

from animat.workers._allocator import keep_freed_memory
from animat.workers._environment import Environment, environment, with_environment
from animat.workers._interrupts import reliable_interrupts
from animat.workers._opening import Place, open_workers
from animat.workers._processes import Processes, WorkerDiedError, machine_memory
from animat.workers._slurm import Slurm
from animat.workers._workers import Workers, count_workers

__all__ = [
    "Environment",
    "Place",
    "Processes",
    "Slurm",
    "WorkerDiedError",
    "Workers",
    "count_workers",
    "environment",
    "keep_freed_memory",
    "machine_memory",
    "open_workers",
    "reliable_interrupts",
    "with_environment",
]
