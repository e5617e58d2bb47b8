import json

import networkx as nx
import polars as pl
import pytest
from helpers import command, run
from phylotrackpy import systematics
from polars.testing import assert_frame_equal

import animat
from animat.experiments import _results


def test_tables_are_written_whole_and_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.setattr(_results, "_ROWS_AT_ONCE", 7)
    conditions = {"=1+1": {"record.measures": "caught"}, "plain": {}}
    results = run(tmp_path, replicates=3, search={"generations": 5, "population": 4}, conditions=conditions)
    files = animat.interop.write_tables(results, tmp_path / "csv")
    assert [file.name for file in files] == ["runs.csv", "lineage.csv", "generations.csv"]
    for file in files:
        table = getattr(results, file.stem).with_columns(pl.col("condition").replace("=1+1", "'=1+1"))
        assert_frame_equal(pl.read_csv(file, schema=table.schema), table)


def test_the_operators_of_a_graph_genome_are_among_the_tables(tmp_path):
    brain = {"kind": "ctrnn", "genome": {"kind": "graph"}}
    results = run(tmp_path, replicates=1, brain=brain, search={"generations": 2, "population": 4})
    animat.interop.write_tables(results, tmp_path / "csv")
    written = pl.read_csv(tmp_path / "csv" / "operators.csv", schema=results.operators.schema)
    assert_frame_equal(written, results.operators)


@pytest.mark.parametrize("every", [1, 25])
def test_phylotrackpy_reads_the_tree_of_the_last_population(tmp_path, every):
    results = run(
        tmp_path, replicates=1, search={"generations": 120, "population": 20}, record={"every": every}
    )
    file = animat.interop.write_phylogeny(results, tmp_path / "tree.csv")
    tree, table = systematics.Systematics(str), pl.read_csv(file)
    tree.load_from_file(str(file), "id")
    assert (tree.get_num_roots(), tree.get_num_taxa()) == (1, len(table))
    assert sorted(taxon.get_id() for taxon in tree.get_active_taxa()) == list(range(2_400, 2_420))
    assert table.filter("extant")["id"].to_list() == list(range(2_400, 2_420))
    taxon, line = next(t for t in tree.get_active_taxa() if t.get_id() == results.lineage["id"][-1]), []
    while taxon:
        line.insert(0, taxon.get_id())
        taxon = taxon.get_parent()
    assert [number for number in line if number in results.lineage["id"]] == results.lineage["id"].to_list()
    assert (table["origin_time"] == table["id"] // 20).all()


def test_mates_are_listed_only_where_they_are_in_the_file(tmp_path):
    results = run(tmp_path, replicates=1, search={"generations": 30, "population": 8, "crossover": 0.8})
    rows = animat.interop.phylogeny(results)["id", "ancestor_list"].rows()
    parents = {number: json.loads(listed.replace("none", "")) for number, listed in rows}
    assert {len(own) for own in parents.values()} == {0, 1, 2}
    assert all(
        parent in parents and parent // 8 == child // 8 - 1 for child in parents for parent in parents[child]
    )


def test_the_command(study, tmp_path):
    choice = "--condition", "control", "--where", "task.gap=3", "--replicate", 2
    assert command("export", study.path, "--to", "graphml", *choice, "--out", tmp_path / "g").returncode == 0
    wiring = animat.inspection.wiring(study.agent("control", 2, where={"task.gap": 3}))
    assert set(nx.read_graphml(tmp_path / "g").edges) == set(wiring.rows())
    assert "would have no effect with --to csv" in command("export", study.path, *choice).stderr
