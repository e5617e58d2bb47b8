"""Resuming, extending and refusing."""

import itertools
import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from helpers import assert_same_results, run, snapshot

import animat
from animat.errors import FolderError
from animat.evolution._setups import _search as _search_setup
from animat.experiments import estimate
from animat.experiments._folders import _bundles, _parts, _writer
from animat.experiments._running import _evolving

BASE = {
    "replicates": 3,
    "search.generations": 45,
    "search.population": 6,
    "record.every": 2,
    "conditions": {"control": {}, "augmented": {"objective.augment": "R"}},
    "sweep": {"task.gap": [2, 3]},
}


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken"), **BASE)


@pytest.fixture
def finished(unbroken, tmp_path):
    return Path(shutil.copytree(unbroken.path, tmp_path / "copy é [1] a=b"))


@pytest.fixture
def die_after(monkeypatch):
    """Makes each generation a segment, and stops a run after some of them."""
    monkeypatch.setattr(_evolving, "SEGMENT_SECONDS", 0)
    save = _writer.Writer.save

    def die_after(segments, out, **settings):
        count = itertools.count()

        def save_or_die(*arguments):
            if next(count) == segments:
                raise Killed
            save(*arguments)

        with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
            patch.setattr(_writer.Writer, "save", save_or_die)
            run(out, **settings)

    return die_after


def test_workers_and_batches_change_nothing(unbroken, tmp_path, monkeypatch):
    assert_same_results(unbroken, run(tmp_path / "two", workers=2, **BASE))
    monkeypatch.setattr(_search_setup, "_AGENTS_PER_BATCH", 1)
    assert_same_results(unbroken, run(tmp_path / "singly", **BASE))


def test_a_finished_folder_is_left_as_it_is(finished):
    before = snapshot(finished)
    run(finished, **BASE)
    assert snapshot(finished) == before
    assert len(before) == 9


@pytest.mark.parametrize(
    "smaller",
    [
        {"replicates": 1},
        {"search.generations": 0},
        {"search.generations": 31},
        {"conditions": {"augmented": {"objective.augment": "R"}}},
        {"sweep": {"task.gap": [3]}, "replicates": 2, "search.generations": 44},
    ],
)
def test_extended_equals_unbroken(unbroken, tmp_path, smaller):
    run(tmp_path, **BASE | smaller)
    assert_same_results(unbroken, run(tmp_path, **BASE))
    assert len(snapshot(tmp_path)) == 9


def test_resumed_equals_unbroken_and_repeats_no_work(unbroken, tmp_path, die_after):
    run(tmp_path, **BASE | {"search.generations": 20, "replicates": 2})
    left = estimate(animat.Experiment(**BASE), tmp_path).evaluations
    assert left == 4 * 6 * (2 * 25 + 46)
    for segments in (1, 30, 100):
        die_after(segments, tmp_path, **BASE)
        left, before = estimate(animat.Experiment(**BASE), tmp_path).evaluations, left
        assert before - left >= 6 * segments
    partial = animat.load(tmp_path)
    assert len(partial.missing) == 12 - len(partial.runs) < 12
    assert set(partial.runs["generations"]) == {45}
    assert_same_results(unbroken, run(tmp_path, **BASE))


def test_a_kill_between_any_two_writes_loses_nothing(tmp_path, monkeypatch):
    settings = {"replicates": 2, "search": {"generations": 3, "population": 2}}
    expected = run(tmp_path / "unbroken", **settings)
    start = run(
        tmp_path / "start", **settings | {"search": {"generations": 0, "population": 2}, "replicates": 1}
    ).path
    monkeypatch.setattr(_evolving, "SEGMENT_SECONDS", 0)

    for fatal in itertools.count():
        out, count = shutil.copytree(start, tmp_path / str(fatal)), itertools.count()

        def mortal(function, fatal=fatal, count=count):
            def call(*arguments, **keywords):
                if next(count) == fatal:
                    if function.__name__ == "write_table":
                        arguments[1].write_bytes(b"PAR1 half")
                    raise Killed
                return function(*arguments, **keywords)

            return call

        with monkeypatch.context() as patch:
            for owner, name in (
                (_bundles, "write_table"),
                (Path, "rename"),
                (Path, "replace"),
                (shutil, "rmtree"),
            ):
                patch.setattr(owner, name, mortal(getattr(owner, name)))
            try:
                run(out, **settings)
                break
            except Killed:
                pass
        animat.load(out).lineage  # noqa: B018
        assert_same_results(expected, run(out, **settings))
    assert fatal > 40


def test_an_extension_that_was_begun_can_be_set_aside_and_taken_up_again(
    unbroken, finished, tmp_path, die_after
):
    longer = BASE | {"search.generations": 60}
    die_after(10, finished, **longer | {"replicates": 500})
    with pytest.raises(FolderError, match=r"search.generations: 60 in the folder, 50 now"):
        run(finished, **longer | {"search.generations": 50})
    assert_same_results(unbroken, run(finished, **BASE))
    assert estimate(animat.Experiment(**longer), finished).evaluations == 6 * (12 * 15 - 3 * 10)
    assert_same_results(run(tmp_path / "longer", **longer), run(finished, **longer))


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"seed": 2}, "seed: 1 in the folder, 2 now\n"),
        ({"search.population": 7}, "search.population: 6 in the folder, 7 now\n"),
        ({"replicates": 2}, "replicates: 3 in the folder, 2 now\n"),
        ({"search.generations": 44}, "search.generations: 45 in the folder, 44 now\n"),
        ({"record.every": 1}, "record.every: 2 in the folder, 1 now\n"),
        ({"conditions": {"control": {}}}, 'the condition "augmented" is missing\n'),
        (
            {"conditions": {"control": {}, "augmented": {}}},
            r'objective.augment: "R" in the folder, "none" now \(in augmented at',
        ),
        ({"sweep": {"task.gap": [2, 4]}}, "the swept value task.gap = 3 is missing\n"),
        ({"sweep": {}}, "the swept keys"),
    ],
)
def test_any_other_change_is_refused_with_the_difference(finished, change, difference):
    before = snapshot(finished)
    for attempt in (animat.run, estimate):
        with pytest.raises(FolderError, match=difference):
            attempt(animat.Experiment(**BASE | change), finished)
    assert snapshot(finished) == before


def test_a_folder_with_other_things_in_it_is_not_touched(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    for out, message in (
        (tmp_path, "something else"),
        (tmp_path / "thesis.tex", "something else"),
        (tmp_path / "thesis.tex" / "in", "Not a directory"),
    ):
        with pytest.raises(FolderError, match=message):
            run(out, **BASE)
    assert snapshot(tmp_path) == {tmp_path / "thesis.tex": b"mine"}


def test_a_newer_format_is_refused_untouched(finished):
    manifest = finished / "experiment.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 2}))
    before = snapshot(finished)
    for attempt in (lambda: animat.load(finished), lambda: run(finished, **BASE)):
        with pytest.raises(FolderError, match="Upgrade animat"):
            attempt()
    assert snapshot(finished) == before


def test_opening_a_folder_reads_no_lineage(unbroken, finished):
    for table in ("lineage", "generations", "genomes", "states"):
        next(finished.glob(f"parts/*/{table}.parquet")).write_bytes(b"not Parquet")
    results = animat.load(finished)
    assert results.runs.equals(unbroken.runs)
    with pytest.raises(FolderError, match=r"lineage.parquet: this file is damaged"):
        results.lineage  # noqa: B018


def test_results_that_were_loaded_before_an_extension_never_mix_with_it(unbroken, finished):
    earlier = animat.load(finished)
    run(finished, **BASE | {"replicates": 4})
    assert earlier.lineage.equals(unbroken.lineage)
    run(finished, **BASE | {"replicates": 4, "search.generations": 50})
    with pytest.raises(FolderError, match="Load it again"):
        earlier.generations  # noqa: B018


def test_parts_that_are_too_large_to_merge_still_lose_their_replaced_runs(unbroken, tmp_path, monkeypatch):
    shorter = {"control": {"search.generations": 20}, "augmented": {"objective.augment": "R"}}
    run(tmp_path, **BASE | {"conditions": shorter})
    monkeypatch.setattr(_parts, "_PART_BYTES", 1)
    assert_same_results(unbroken, run(tmp_path, **BASE))
    assert pl.read_parquet(tmp_path / "parts/*/lineage.parquet").height == len(unbroken.lineage)
