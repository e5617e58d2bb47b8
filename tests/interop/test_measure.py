"""`animat measure`, on tables as people save them."""

import json

import numpy as np
import pytest
import reference
from helpers import command

import animat
from animat.interop import measure_file
from animat.tables import _values

RNG = np.random.default_rng(0)
CUE, LIGHT = RNG.choice(["left", "right", "up high"], 60), RNG.integers(0, 2, 60)
UNITS = ((CUE == "left")[:, None] + RNG.normal(0, 0.7, (60, 3))).round(3)
LINES = ["cue,light,h1,h2,h3,note"] + [
    f"{cue},{light},{a},{b},{c},{'seen' * light}"
    for cue, light, (a, b, c) in zip(CUE, LIGHT, UNITS, strict=True)
]
CLEAN = "\n".join(LINES) + "\n"


def measured(tmp_path, text, world="cue", memory="h*", sensors="light", binarize="median"):
    (tmp_path / "states [1].csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return measure_file(tmp_path / "states [1].csv", world, memory, sensors, binarize=binarize)


def with_line(number, text):
    return "\n".join([*LINES[: number - 1], text, *LINES[number:]])


@pytest.mark.parametrize("rule", ["median", "sign"])
def test_the_command_agrees_with_the_reference(tmp_path, rule):
    (tmp_path / "states.csv").write_text(CLEAN)
    roles = "--world", "cue", "--memory", "h1, h[23]", "--sensors", "light", "--binarize", rule.title()
    found = json.loads(command("measure", tmp_path / "states.csv", *roles, "--json").stdout)
    tables = CUE[:, None].tolist(), reference.bits(UNITS, rule), LIGHT[:, None].tolist()
    smeared = reference.smearedness(reference.node_concept_matrix(*tables))
    expected = reference.information(*tables), animat.measures.representation_floor(*tables), *smeared, 60
    assert found == pytest.approx(dict(zip(("R", "R_floor", "Sn", "Sc", "samples"), expected, strict=True)))
    assert f"R        {expected[0]:.4f} bits\n" in command("measure", tmp_path / "states.csv", *roles).stdout


SAVED = {
    "German Excel": "\ufeffsep=;\r\n" + CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(" ", "-").replace(",", " "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "old Mac": CLEAN.replace("\n", "\r"),
    "a mark": "\ufeff" + CLEAN,
    "quoted decimal commas": "\n".join(
        '"' + line.replace(",", '","').replace(".", ",") + '"' for line in LINES
    ),
    "titles": "Hidden units by cue and light in the third run, all of them,,,\n\nDate,2026-01-01\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n", 3).replace("\nup", "\n,,, ,,\nup") + "\n \n",
    "capitals": LINES[0].upper() + CLEAN.removeprefix(LINES[0]),
    "pandas": "\n".join(f"{number - 1 if number else ''},{line}" for number, line in enumerate(LINES)),
    "trailing commas": LINES[0] + "\n" + ",\n".join(LINES[1:]),
    "typeset minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_as_it_is_saved_gives_the_clean_result(tmp_path, monkeypatch, text):
    clean = measured(tmp_path, CLEAN)
    monkeypatch.setattr(_values, "_VALUES_PER_BATCH", 50)
    assert measured(tmp_path, text) == clean


@pytest.mark.parametrize(
    ("text", "given", "message"),
    [
        (with_line(9, "left,1,0.5,,0.5,"), {}, 'line 9, column "h2": the value is missing'),
        ("Title\n\n" + with_line(9, "\nNA,1,0.5,1,0.5,"), {}, 'line 12, column "cue": "NA" is missing'),
        (with_line(9, "left,1,0.5,#DIV/0!,0.5,"), {}, 'line 9, column "h2": "#DIV/0!" is missing'),
        (with_line(9, "left,1,0.5,NaN,0.5,"), {}, 'line 9, column "h2": "NaN" is missing'),
        (with_line(9, ",,,,,a note"), {}, 'line 9, column "cue": the value is missing'),
        (with_line(61, "left,1"), {}, 'line 61, column "h1": the value is missing'),
        (
            with_line(30, LINES[0]),
            {},
            'line 30, column "h1": "h1" is unlike the .* of line 2. Delete any row',
        ),
        (with_line(9, 'left,1,"0,5",1,1,'), {}, 'line 9, column "h1": "0,5" is unlike .* decimal point'),
        (with_line(9, "left,1,0,5,1,1,x"), {}, "line 9: it has more values than the header has names"),
        (with_line(9, "Left,1,0.5,1,1,"), {}, 'column "cue": .* differ only in letter case'),
        ("cue\tlight\th\na\t0\t1,250\nb\t1\t999", {}, 'line 2, column "h": "1,250" could hold thousands'),
        (CLEAN.replace("h3", "h1"), {}, 'two columns are named "h1"'),
        (CLEAN, {"world": "cues"}, 'line 1: no column is named "cues". Did you mean "cue"'),
        (CLEAN, {"memory": "*"}, 'column "cue" is both world and memory'),
        (CLEAN, {"memory": " "}, "memory: no column is named"),
        (CLEAN, {"binarize": None}, 'memory, "h1": .* is not a whole number.*--binarize'),
        (LINES[0], {}, "there is no row under the header"),
        ("\n", {}, "it is empty"),
        (CLEAN.encode("utf-16"), {}, "it is not UTF-8 text"),
        ((CLEAN + CLEAN.removeprefix(LINES[0]) * 99 + "é,1,1,1,1").encode("latin-1"), {}, "CSV UTF-8"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) and "\n" not in value else "",
)
def test_what_is_unclear_is_refused_with_its_place(tmp_path, text, given, message):
    with pytest.raises(animat.AnimatError, match=message):
        measured(tmp_path, text, **given)
