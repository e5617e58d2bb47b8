"""Real schedulers and workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import own
import psutil
import pytest
from distributed import Client, Security
from helpers import assert_same_results, command, run, snapshot, wait_until

import animat
from animat.cli import app
from animat.errors import ClusterError
from animat.experiments._folders import _writer
from animat.experiments._running import _evolving
from animat.workers import _opening, _slurm_jobs

SMALL = {
    "replicates": 4,
    "search": {"generations": 12, "population": 6},
    "conditions": {"control": {}, "augmented": {"objective.augment": "R"}},
    "tests": {"wider": {"task.gap": 3}},
}
ON_LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
LOOPBACK = next(name for name in psutil.net_if_addrs() if name.startswith("lo"))

FAKE_SLURM = {
    "sbatch": """
        cat > script
        echo "$@" > options
        grep -q 'p nowhere' script && echo invalid partition >&2 && exit 1
        SLURM_JOB_ID=$$ setsid bash -c "$(cat script)" >> log 2>&1 &
        echo $! >> jobs
    """,
    "squeue": "for job in $(cat jobs); do grep -qs '^State:.[RSD]' /proc/$job/status && echo $job; done; :",
    "scancel": "for job in $(cat jobs); do kill -9 -- -$job; done",
}

# Dask leaves sockets to the garbage collector.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken"), **SMALL)


class Cluster:
    def __init__(self, home):
        self.home, self.processes = home, []
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "address.json")
        wait_until(lambda: any(file.read_text().endswith("}") for file in home.glob("address.json")))
        self.address = json.loads((home / "address.json").read_text())["address"]

    def worker(self, **variables):
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **variables)

    def _start(self, *arguments, **variables):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        words = [sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK]
        self.processes.append(subprocess.Popen(words, cwd=self.home, env=os.environ | variables, **quiet))
        return self.processes[-1]


@pytest.fixture
def cluster(tmp_path_factory):
    yield (cluster := Cluster(tmp_path_factory.mktemp("elsewhere")))
    for process in cluster.processes:
        process.kill()
        process.wait()


@pytest.fixture
def at_saves(monkeypatch):
    """Makes each generation a segment, and does something as some of them are saved."""
    monkeypatch.setattr(_evolving, "SEGMENT_SECONDS", 0)
    save, plans = _writer.Writer.save, []

    def save_and_act(*given):
        save(*given)
        if plans and (act := plans.pop(0)):
            act()

    monkeypatch.setattr(_writer.Writer, "save", save_and_act)
    return lambda *acts: plans.extend(acts)


def test_any_executor_gives_the_same_even_with_threads(unbroken, tmp_path):
    with ThreadPoolExecutor(3) as threads:
        assert_same_results(unbroken, run(tmp_path / "out", executor=threads, **SMALL))
    with pytest.raises(ClusterError, match="after shutdown"):
        run(tmp_path / "later", executor=threads, **SMALL)


def test_workers_join_late_and_die_and_the_scheduler_goes_away(cluster, unbroken, tmp_path, at_saves, capsys):
    threading.Timer(1, cluster.worker).start()
    at_saves(
        None, lambda: (cluster.processes[1].kill(), cluster.worker()), *[None] * 10, cluster.scheduler.kill
    )
    with pytest.raises(ClusterError, match=f"The scheduler at {cluster.address} has gone away"):
        run(tmp_path, executor=cluster.address, **SMALL)
    assert "Waiting for workers" in capsys.readouterr().err
    assert len(list(tmp_path.glob("unfinished/*/lineage*"))) > 0
    assert_same_results(unbroken, run(tmp_path, **SMALL))


def test_own_code_and_data_reach_workers_that_share_no_disk(cluster, tmp_path):
    cluster.worker()
    (home := tmp_path / "my étude").mkdir()
    shutil.copy(own.__file__, home / "mine.py")
    (home / "rows.csv").write_text("a,b,label\n" + "".join(f"{n},{n * n % 7},{n % 2}\n" for n in range(20)))
    (home / "study.toml").write_text(
        'replicates = 2\nsearch = { population = 6, generations = 3 }\nbrain.kind = "mine.py:Leaky"\n'
        'conditions.code.task.kind = "mine.py:Corridor"\n'
        'conditions.data.task = { kind = "classification", file = "rows.csv" }\n'
    )
    local = animat.run(home / "study.toml", tmp_path / "local", workers=1)
    experiment, vet = animat.Experiment.from_file(home / "study.toml"), _writer.Writer.__init__
    with pytest.MonkeyPatch.context() as patch, Client(cluster.address, set_as_default=False) as client:
        patch.setattr(_writer.Writer, "__init__", lambda *given: vet(*given) or shutil.rmtree(home))
        assert_same_results(local, animat.run(experiment, tmp_path / "client", executor=client))
    sets = [f"--set={key}" for key in ("replicates=1", "search.generations=2", "search.population=4")]
    done = command("run", "quickstart", *sets, "--scheduler", cluster.address, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr


def test_a_worker_with_another_animat_is_refused_before_it_works(cluster, tmp_path):
    other = shutil.copytree(Path(animat.__file__).parent, tmp_path / "other" / "animat")
    with (other / "errors.py").open("a") as file:
        file.write("# Another version.\n")
    cluster.worker(PYTHONPATH=str(other.parent))
    with pytest.raises(ClusterError, match=f"The worker on {socket.gethostname()} is refused: it has animat"):
        run(tmp_path / "out", executor=cluster.address, **SMALL)
    assert not list((tmp_path / "out").rglob("*.parquet"))


def test_an_address_where_nothing_listens_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("animat.workers._dask._SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        for address in (
            f"tcp://127.0.0.1:{ours.getsockname()[1]}",
            "http://127.0.0.1:1",
            "tcp://127.0.0.1:port",
        ):
            with pytest.raises(ClusterError, match=f"no Dask scheduler answers at {address}"):
                run(tmp_path, executor=address, **SMALL)


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """Stands in for SLURM's three commands, and really runs the scripts. Gives the file of jobs."""
    (tools := tmp_path / "slurm").mkdir()
    for name, text in FAKE_SLURM.items():
        (tools / name).write_text(f"#!/bin/bash\ncd '{tools}'\n{text}\n")
        (tools / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")
    monkeypatch.setattr(_slurm_jobs, "SECONDS_BETWEEN_LOOKS", 0)
    return tools / "jobs"


def test_slurm_jobs_are_replaced_and_only_tls_could_leave_the_machine(slurm, unbroken, tmp_path, at_saves):
    def check_ports_and_expire():
        job = psutil.Process(int(slurm.read_text()))
        ours = [psutil.Process(), job, *job.children(recursive=True)]
        ports = [own.laddr for process in ours for own in process.net_connections() if own.status == "LISTEN"]
        assert len(ports) >= 4
        assert {port.ip for port in ports} == {"127.0.0.1"}
        assert "Start worker at: tls://" in " ".join(slurm.with_name("log").read_text().split())
        os.killpg(job.pid, 9)

    at_saves(None, check_ports_and_expire)
    asked = animat.Slurm(
        partition="short",
        account="lab",
        cores=1,
        memory="2gb",
        walltime="0:30:00",
        interface=LOOPBACK,
        sbatch="--qos=low",
    )
    out = tmp_path / "100% $(mine)"
    assert_same_results(unbroken, run(out, executor=asked, **SMALL))
    assert len(slurm.read_text().split()) == 2
    wait_until(lambda: not subprocess.check_output("squeue"))
    script = slurm.with_name("script").read_text()
    for option in ("-p short", "-A lab", "--cpus-per-task=1", "--mem=2048M", "-t 0:30:00"):
        assert f"#SBATCH {option}\n" in script
    assert (
        f"--output={tmp_path}/100%% $(mine)/logs/%j.log --qos=low" in slurm.with_name("options").read_text()
    )
    assert "mine" not in script
    assert not any(b"PRIVATE KEY" in content for content in snapshot(out).values())


def test_a_job_starts_a_worker_on_each_core_and_demands_tls():
    script = _slurm_jobs.job_script(animat.Slurm(cores=12), "tls://127.0.0.1:1", Security.temporary())
    for expected in ("--nworkers 12", "--nthreads 1 ", "--protocol tls", "--mem=12288M", "ENCRYPTION=True"):
        assert expected in script


def test_jobs_that_are_refused_or_never_join_are_no_endless_wait(slurm, tmp_path, monkeypatch):
    with pytest.raises(ClusterError, match="SLURM refused a job: invalid partition"):
        run(tmp_path / "out", executor=animat.Slurm(partition="nowhere", interface=LOOPBACK), **SMALL)
    monkeypatch.setattr(sys, "executable", "/no such/python")
    with pytest.raises(ClusterError, match="The jobs end before a worker joins"):
        run(tmp_path / "out", executor=animat.Slurm(interface=LOOPBACK), **SMALL)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--slurm", "--partition", "a\nrm -rf ~"], "--partition: .* does not fit here"),
        (["--slurm", "--walltime", "4h"], "as in 4:00:00"),
        (["--slurm", "--memory", "16"], "with a unit"),
        (["--slurm", "--memory", "100M"], "Raise --memory"),
        (["--slurm", "--workers", "4"], "workers: would have no effect"),
        (["--jobs", "4"], "--jobs: would have no effect. Add --slurm"),
        (["--slurm", "--scheduler", "tcp://127.0.0.1:1"], "Leave out --slurm or --scheduler"),
    ],
)
def test_a_wrong_option_is_named(tmp_path, options, message):
    with pytest.raises(animat.AnimatError, match=message):
        app(["run", "quickstart", "--out", str(tmp_path), *options], standalone_mode=False)


def test_without_dask_the_message_installs_it_from_the_checkout(monkeypatch):
    monkeypatch.setattr(_opening, "find_spec", lambda name: None)
    with (
        pytest.raises(ClusterError, match=r'pip install "\.\[cluster\]"'),
        _opening.open_workers(animat.Slurm(), 1),
    ):
        pass
