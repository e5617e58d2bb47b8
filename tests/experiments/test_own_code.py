"""Users' own code in files, scripts and notebooks: on workers, on resume, and when it fails."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import own
import pytest
from helpers import assert_same_results, command, forge, run

import animat

SOURCE = Path(own.__file__).read_text()
STUDY = """
replicates = 2
task = { kind = "mine.py:Weighted", Length = 2 }
brain.kind = "mine.py:Leaky"
objective = { augment = "R", fitness = "mine.py:squared" }
search = { population = 8, generations = 5 }
"""
WEIGHTED = '''
import functools
from pathlib import Path

import neighbour

BONUS = np.array([0.0, 0.25])


@functools.cache
def weight(number):
    return float((Path(__file__).parent / f"weight{number}.txt").read_text())


class Weighted(Corridor):
    def act(self, world, actions):
        """Rewards."""
        return super().act(world, actions) * weight(1) * neighbour.scale() + BONUS[0]
'''


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my project"
    folder.mkdir()
    files = {
        "mine.py": SOURCE + WEIGHTED,
        "study.toml": STUDY,
        "weight1.txt": "1",
        "neighbour.py": "def scale():\n    return 1\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def go(project, out="out", workers=1, accept_changes=False, **overrides):
    experiment = animat.Experiment.from_file(project / "study.toml", overrides)
    return animat.run(
        experiment, project / out, workers=workers, progress=False, accept_changes=accept_changes
    )


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_file_works_on_workers_on_resume_and_after_a_move(project):
    unbroken = go(project, "unbroken", replicates=4)
    go(project, workers=2)
    moved = project.rename(project.with_name("moved"))
    edit(moved / "mine.py", '"""Rewards."""', '"""Other words."""\n        # And a comment.')
    edit(moved / "mine.py", "BONUS = ", "UNUSED = 1\nBONUS = ")
    assert (
        command("run", moved / "study.toml", "--out", moved / "out", "--set", "replicates=4").returncode == 0
    )
    unbroken, resumed = animat.load(moved / "unbroken"), animat.load(moved / "out")
    assert_same_results(resumed, unbroken)
    assert (resumed.task().length, resumed.accepted_changes) == (2, [])


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("mine.py", "+ BONUS[0]", "+ BONUS[1]", "mine:Weighted"),
        ("mine.py", "[0.0, 0.25]", "[0.1, 0.25]", "mine:Weighted"),
        ("mine.py", "cases = 12", "cases = 14", "mine:Weighted"),
        ("mine.py", "world.case % 3", "world.case % 2", "mine:Weighted"),
        ("mine.py", "np.tanh", "np.sin", "mine:Leaky"),
        ("mine.py", "scores**2", "scores**3", "mine:squared"),
        ("neighbour.py", "return 1", "return 1.5", "mine:Weighted"),
        ("weight1.txt", "1", "2", "weight1.txt"),
    ],
)
def test_a_change_is_refused_unless_it_is_accepted_and_then_recorded(project, file, old, new, named):
    go(project)
    edit(project / file, old, new)
    with pytest.raises(
        animat.AnimatError, match=rf"other versions of your own code or data:\n    {named}\nUndo"
    ):
        go(project, replicates=3)
    go(project, replicates=3, accept_changes=True)
    (change,) = go(project, replicates=4).accepted_changes
    assert (change["changed"], change["runs_finished"]) == ([named], 2)


def test_results_run_none_of_the_code_that_they_name(project):
    go(project)
    edit(project / "mine.py", "return weights.outward @ memory", "return 2 * weights.outward @ memory")
    go(project, accept_changes=True)
    (project / "mine.py").write_text("open('ran', 'w')")
    assert command("report", "out", cwd=project).returncode == 0
    assert "A change to mine:Leaky\nwas accepted" in (project / "out" / "report.html").read_text()
    asking = "import animat; animat.load('out').agent(replicate=0)"
    said = subprocess.run([sys.executable, "-c", asking], cwd=project, capture_output=True, text=True).stderr
    assert "Import or define Leaky yourself first" in said
    assert not (project / "ran").exists()


def test_a_constant_with_a_settings_name_is_its_default():
    class Small(own.Leaky):
        hidden = 3

    assert (Small().hidden, Small(hidden=5).hidden) == (3, 5)


SCRIPT = """
import animat
for out, replicates, workers in (("out", {replicates}, 2), ("alone", {replicates}, 1)):
    experiment = animat.Experiment(
        replicates=replicates, task=Corridor(length=2), brain=Leaky(hidden=3),
        search=dict(population=8, generations=5),
        objective=animat.search.Objective(augment="R", fitness=lambda scores: scores + 1),
    )
    results = animat.run(experiment, out, workers=workers, progress=False)
assert animat.evaluate(results.agent(replicate=0), results.task()).trace.memory.shape[2] == 3
"""


@pytest.mark.parametrize("as_file", [True, False], ids=["script", "notebook"])
def test_classes_from_a_script_or_a_session_reach_workers_and_resume(tmp_path, as_file):
    for replicates in (2, 4):
        (tmp_path / "script.py").write_text(text := SOURCE + SCRIPT.format(replicates=replicates))
        subprocess.run(
            [sys.executable, *(["script.py"] if as_file else ["-c", text])], cwd=tmp_path, check=True
        )
    first, second = animat.load(tmp_path / "out"), animat.load(tmp_path / "alone")
    assert len(first.runs) == 4
    assert first.lineage.equals(second.lineage)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_exception_shows_the_users_traceback_and_loses_no_finished_run(project, workers):
    # Only a whole population is large enough, so the check before evolution passes.
    trap = "        if self.length == 3 and len(world.case) > 20:\n            1 / 0\n"
    edit(project / "mine.py", '        """Rewards."""\n', trap)
    with (project / "study.toml").open("a") as study:
        study.write("[conditions.sound]\n[conditions.faulty]\ntask.length = 3\nsearch.population = 90\n")
    failed = command(
        "run", "study.toml", "--out", "out", "--workers", workers, "--set", "replicates=1", cwd=project
    )
    assert failed.returncode == 1
    assert failed.stderr.count("File ") == 1
    assert 'mine.py", line' in failed.stderr
    assert "1 / 0\n" in failed.stderr
    assert "ZeroDivisionError: division by zero\n\nAll else is finished" in failed.stderr
    assert animat.load(project / "out").runs["condition"].to_list() == ["sound"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "world.place >= world.end, ",
            "world.place[0] > 1, ",
            r"Weighted.sense, in step 0: sensor 1 has shape \(12,\)",
        ),
        ("world.place >= world.end, ", "", "it returned 2 arrays. Return a list of 3, as `sensors` says"),
        (
            "world.place >= world.end, ",
            "world.place, ",
            "in step 2: sensor 1 is 2 in case .* real_sensors = True",
        ),
        (
            "world.case % 3]",
            "world.case / 4]",
            'concept "third" is 0.25 in case 1. R needs discrete concepts',
        ),
        ("world.case % 3]", "world.case % 4]", 'concept "third" is 3 in case 3'),
        (
            "+ BONUS[0]",
            "+ np.where(world.case == 5, np.nan, 0)",
            "Weighted.act, in step 0: the reward is nan in case 5",
        ),
        ("world.random.uniform()", "np.random.rand(*world.case.shape)", "different episodes the second time"),
        ("world.case % 2 == 1", "world.case > world.case.mean() - 1", "went differently alone"),
        ("    chance = True\n", "", "Set chance = True"),
        ("    duration = 9\n", "", "Weighted.duration: it is missing"),
        (
            "def begin(self, world):\n        world.cue",
            "def start_up(self, world):\n        world.cue",
            "task.kind: Weighted lacks begin",
        ),
        (
            "length: int = 3",
            "length: int = 3\n    noise: float = 0.1",
            "Corridor.noise: every task has this setting",
        ),
        (
            "length: int = 3",
            "length: int = 3\n    noise = 0.1",
            "Corridor.noise: every task has this setting",
        ),
        (
            "class Weighted(Corridor)",
            "class Weighed(Corridor)",
            'defines no "Weighted". Did you mean "Weighed"',
        ),
        ("class Weighted(Corridor)", "class Weighted", "Make it a subclass of animat.tasks.NumpyTask"),
        ("class Weighted(Corridor):", "class Weighted(Corridor)", r'(?s)mine.py", line \d+.*SyntaxError'),
        ("@ memory, memory", "@ memory, memory[:, :1]", r"Leaky.step: it gave memory of shape \(13, 1, 19\)"),
        ("@ memory, memory", "@ memory, memory + np.inf", "Leaky.step: it gave inf in its memory"),
        ("@ memory, memory", "@ memory, memory - memory.mean(axis=0)", "behaved differently alone"),
    ],
)
def test_mistakes_are_explained_before_a_folder_is_made(project, old, new, message):
    edit(project / "mine.py", old, new)
    with pytest.raises(animat.AnimatError, match=message):
        go(project)
    assert not (project / "out").exists()


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("mien.py:Weighted", 'there is no file .*mien.py. Did you mean "mine.py"'),
        ("mine.py", 'names nothing. Write "my_file.py:Name"'),
        ("mine:Weighted", 'there is no module mine to import. Write "mine.py"'),
    ],
)
def test_a_wrong_reference_is_explained(project, kind, message):
    with pytest.raises(animat.AnimatError, match=f"task.kind: .*{message}"):
        go(project, **{"task.kind": kind})


def test_a_folder_cannot_name_a_library_function_as_its_environment(tmp_path):
    task = {"kind": "gymnasium", "steps": 3, "episodes": 1}
    run(tmp_path, replicates=1, task=task, search={"generations": 0, "population": 1})
    for before, after in (
        ("CartPole-v1", "os:getenv"),
        ("os:getenv", "numpy:loadtxt"),
        ("numpy:loadtxt", "own:np"),
    ):
        forge(tmp_path, before, after)
        with pytest.raises(animat.AnimatError, match="opening results imports no code"):
            animat.load(tmp_path).task()


def test_a_folder_with_no_work_in_it_takes_mended_settings(tmp_path):
    settings = {"replicates": 1, "task": own.Follow(), "search": {"generations": 1}}
    with pytest.raises(animat.AnimatError, match="proportional fitness cannot be negative"):
        run(tmp_path, objective={"fitness": "proportional"}, **settings)
    assert len(run(tmp_path, **settings).runs) == 1


def test_a_concept_may_count_its_values_with_a_numpy_integer():
    class Counted(own.Corridor):
        concepts = {"cue": 2, "third": np.int64(3)}  # noqa: RUF012

    agent = animat.Agent(animat.brains.RNN(), bytes(range(256)))
    assert animat.evaluate(agent, Counted()).trace.concepts[:, 0, 1].tolist() == [0, 1, 2] * 4


def test_a_task_that_gives_only_what_it_must_is_run_reported_and_shown(tmp_path):
    class Echo(animat.tasks.NumpyTask):
        sensors, actions, cases, duration = 1, 1, 2, 1

        def begin(self, world):
            world.bit = world.case == 1

        def sense(self, world):
            return [world.bit]

        def act(self, world, actions):
            return actions[0] == world.bit

    experiment = animat.Experiment(task=Echo(), replicates=2, search={"generations": 30, "elites": 1})
    results = animat.run(experiment, tmp_path / "out", workers=1, progress=False)
    assert results.runs["score", "R"].rows() == [(1, None)] * 2
    assert animat.report.write(results, workers=1).is_file()
    assert "names no concepts" in animat.report.show(results.agent(replicate=0))._repr_html_()
