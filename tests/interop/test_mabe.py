import csv
import shutil

import pytest
from helpers import command, page_of, run

import animat
from animat.interop import import_mabe


@pytest.fixture
def folder(shared_data, tmp_path):
    return shutil.copytree(shared_data / "mabe" / "run", tmp_path / "run", copy_function=shutil.copyfile)


def rows(file):
    with file.open() as opened:
        return list(csv.DictReader(opened))


def edit(folder, old, new):
    (file,) = [file for file in folder.glob("*.cfg") if old in file.read_text()]
    file.write_text(file.read_text().replace(old, new, 1))


def test_a_run_imports_and_its_genomes_score_what_mabe_recorded(folder, tmp_path):
    results, genomes, checked, agreeing = import_mabe(folder, tmp_path / "out")
    assert (genomes, checked, agreeing) == (15, 15, 15)
    line = rows(folder / "LOD_data.csv")
    assert results.lineage["generation", "id", "gates", "genome_length"].rows() == [
        tuple(int(row[name]) for name in ("update", "ID", "markovBrainGates", "genomeLength")) for row in line
    ]
    agents = [
        results.agent(generation=0),
        results.agent(generation=100),
        results.agent(),
        *results.population(generation=100),
    ]
    for agent, row in zip(
        agents, [line[0], line[10], line[20], *rows(folder / "snapshot_data_100.csv")], strict=True
    ):
        by_pattern = animat.evaluate(agent).case_scores.reshape(4, 16).mean(axis=1)
        assert by_pattern.tolist() == [float(row[f"correct_{pattern}"]) for pattern in range(4)]
    assert results.generations["mean_score"].to_list() == [
        float(row["score_AVE"]) for row in rows(folder / "pop.csv")
    ]
    assert results.runs["score", "evaluations"].row(0) == (float(line[-1]["score"]), 12 * 201)

    assert "Imported from MABE" in page_of(results)
    assert animat.interop.phylogeny(results)["ancestor_list"].to_list() == [
        "[none]",
        *(f"[{row['ID']}]" for row in line[:-1]),
    ]
    with pytest.raises(animat.AnimatError, match="imported from MABE, and cannot be extended"):
        run(results.path)
    search = {"generations": 0, "start_from": results.path}
    onward = run(
        tmp_path / "onward", replicates=1, task=results.task(), brain=results.agent().brain, search=search
    )
    assert onward.runs["score"].item() == results.runs["score"].item()


def test_subfolders_are_replicates_and_the_commands_take_the_result(folder, tmp_path):
    for name in ("101", "102"):
        (folder / name).mkdir()
        for file in folder.glob("LOD*.csv"):
            (folder / name / file.name).write_text("\ufeff" + file.read_text(), newline="\r\n")
    for file in folder.glob("*.csv"):
        file.unlink()
    assert "Imported 2 runs" in command("import-mabe", folder, "--out", tmp_path / "out").stdout
    assert "replicate 1" in command("show", tmp_path / "out", "--replicate", 1).stdout


def test_an_rnn_imports(mabe, tmp_path):
    line = next(line for line in mabe("rnn") if line["world"]["steps"] == 32)
    layers = ",".join(map(str, line["brain"]["hidden_layers"])) or "0"
    (tmp_path / "settings.cfg").write_text(
        f"% BRAIN\n brainType = RNN\n% BRAIN_RNN\n hiddenLayerSizes = {layers}\n% WORLD_BLOCKCATCH\n"
        "patternsToCatch = 11L,11R\npatternsToMiss = 1111R,1111L\nworldXMin = 16\nworldXMax = "
        "16\nstartYMin = 31\nstartYMax = 31"
    )
    sites = bytes.fromhex(line["genome_hex"])
    header = "GENOME_root::_genomeLength,GENOME_root::_sites,ID,update"
    (tmp_path / "LOD_organisms.csv").write_text(f'{header}\n{len(sites)},"{",".join(map(str, sites))}",7,0\n')
    results = import_mabe(tmp_path, tmp_path / "out").results
    assert (
        results.runs["score"].item() == line["hits"][:32].count("1") / 64 + line["hits"][32:].count("0") / 64
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "evaluationsPreUpdate = 1",
            "evaluationsPreUpdate = 2",
            r"evaluationsPreUpdate = 2 \(.*cfg, line \d+\): it must be 1",
        ),
        ("sitesType = char", "sitesType = int", "GENOME-sitesType = int"),
        ("allow = 0", "allow = 1", "BRAIN_MARKOV_GATES_ANN-allow = 1"),
        ("brainType = Markov", "brainType = LSTM", "it must be Markov or RNN"),
        ("paddle = 110011", "paddle = 10101", "WORLD_BLOCKCATCH-paddle = 10101"),
        ("patternsToCatch = 11L,11R", "patternsToCatch = 11L", "patternsToCatch = 11L "),
        ("startYMax = 31", "startYMax = 40", "startYMax = 40 .* the same as startYMin"),
        ("% BRAIN\n", "+ left::\n% BRAIN\n", "namespaces such as"),
        ("hiddenNodes = 8", "hiddenNodes = 7", "under these settings, but MABE recorded"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(folder, tmp_path, old, new, message):
    edit(folder, old, new)
    with pytest.raises(animat.AnimatError, match=message):
        import_mabe(folder, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_damaged_and_missing_files_are_named(folder, tmp_path):
    with pytest.raises(animat.AnimatError, match="something else is already there"):
        import_mabe(folder, folder)
    with pytest.raises(animat.AnimatError, match=r"there is no LOD_organisms\.csv"):
        import_mabe(tmp_path / "nowhere", tmp_path / "out")
    (folder / "LOD_organisms.csv").write_text('x_genomeLength,x_sites,ID,update\n5,"1,2,3",1,0\n')
    with pytest.raises(animat.AnimatError, match="the genome of organism 1 is not 5 bytes"):
        import_mabe(folder, tmp_path / "out")
