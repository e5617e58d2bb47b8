"""A scheduler in this process, and SLURM jobs with its workers. All that leaves a machine is under TLS."""

import secrets
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dask
import psutil
from dask_jobqueue.slurm import SLURMJob
from distributed import LocalCluster, Security

from animat.errors import ClusterError
from animat.workers._dask import DaskWorkers, connected, quietly
from animat.workers._slurm import Slurm
from animat.workers._workers import KEPT

# Dask always serves some pages over plain HTTP.
_PAGES = "127.0.0.1:0"

# Administrators ask that squeue be called no more often.
SECONDS_BETWEEN_LOOKS = 30.0
_ROUNDS_WITHOUT_WORKERS = 2


@contextmanager
def slurm_workers(slurm: Slurm, logs: Path) -> Iterator[DaskWorkers]:
    if not shutil.which("sbatch"):
        raise ClusterError("--slurm: there is no sbatch here. Run this on one of the cluster's own machines.")
    interface = slurm.interface or dask.config.get("jobqueue.slurm.interface")
    if interface not in (None, *(networks := psutil.net_if_addrs())):
        raise ClusterError(f"--interface: there is no {interface} here. Choose from: {', '.join(networks)}.")
    security = Security.temporary()
    with (
        quietly(),
        LocalCluster(
            n_workers=0,
            host=None if interface else "0.0.0.0",
            interface=interface,
            protocol="tls",
            security=security,
            silence_logs=False,
            dashboard_address=_PAGES,
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        connected(cluster.scheduler_address, security) as client,
    ):
        jobs = _Jobs(slurm, job_script(slurm, cluster.scheduler_address, security), logs)
        try:
            yield DaskWorkers(client, jobs.tend)
        finally:
            jobs.cancel()


def job_script(slurm: Slurm, scheduler: str, security: Any) -> str:
    """It carries the keys, so they lie on no shared disk. SLURM shows it only to its owner."""
    keys = security.get_tls_config_for_role("worker")
    settings = {"REQUIRE_ENCRYPTION": "True", "TLS__CA_FILE": keys["ca_file"]}
    settings |= {"TLS__WORKER__CERT": keys["cert"], "TLS__WORKER__KEY": keys["key"]}
    exports = [
        f"export DASK_DISTRIBUTED__COMM__{name}={shlex.quote(text)}" for name, text in settings.items()
    ]
    job = SLURMJob(
        shlex.quote(scheduler),
        name="job-${SLURM_JOB_ID}",
        job_name="animat",
        queue=slurm.partition,
        account=slurm.account,
        walltime=slurm.walltime,
        cores=slurm.cores,
        processes=slurm.cores,
        memory=f"{slurm.megabytes}MiB",
        job_mem=f"{slurm.megabytes}M",
        interface=slurm.interface,
        protocol="tls",
        python=shlex.quote(sys.executable),
        job_script_prologue=[*(dask.config.get("jobqueue.slurm.job-script-prologue") or ()), *exports],
        # Near a limit of its own, a worker would pause for good.
        worker_extra_args=["--memory-limit", "0", "--no-dashboard", "--dashboard-address", _PAGES],
    )
    return str(job.job_script())


class _Jobs:
    """dask-jobqueue's own cluster does not replace a job that holds several workers."""

    def __init__(self, slurm: Slurm, script: str, logs: Path) -> None:
        self._slurm, self._script, self._logs = slurm, script, logs.absolute()
        self._name = f"--name=animat-{secrets.token_hex(4)}"
        self._looked: float | None = None
        self._since_a_worker = 0

    def tend(self, workers: int) -> None:
        if workers:
            self._since_a_worker = 0
        if self._looked is None:
            self._logs.mkdir(exist_ok=True)
            for _ in range(self._slurm.jobs):
                if (answer := self._submit()).returncode:
                    raise ClusterError(f"SLURM refused a job: {answer.stderr.strip()}\n{_CHECK}")
        elif time.monotonic() - self._looked < SECONDS_BETWEEN_LOOKS:
            return
        # A busy controller may fail to answer, and is then asked again later.
        elif not (queue := _call("squeue", "--noheader", "--format=%i", self._name)).returncode:
            for _ in range(self._slurm.jobs - len(queue.stdout.split())):
                if self._since_a_worker >= _ROUNDS_WITHOUT_WORKERS * self._slurm.jobs:
                    raise ClusterError(
                        f"The jobs end before a worker joins. See why in {self._logs}. If the nodes cannot "
                        f"reach this machine, give --interface. {KEPT}"
                    )
                self._submit()
        self._looked = time.monotonic()

    def cancel(self) -> None:
        _call("scancel", self._name)

    def _submit(self) -> subprocess.CompletedProcess[str]:
        self._since_a_worker += 1
        log = f"--output={str(self._logs).replace('%', '%%')}/%j.log"
        name = self._name.replace("--name", "--job-name")
        return _call("sbatch", log, *self._slurm.sbatch, name, given=self._script)


_CHECK = "Check --partition, --account, --cores, --memory and --walltime."


def _call(*command: str, given: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=False)
