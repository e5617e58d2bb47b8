"""MABE's settings files, and the task and brain that they describe."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from animat.errors import InputError, SettingsError
from animat.evolution import Setup

_MARKOV, _GATES, _RNN, _WORLD = "BRAIN_MARKOV-", "BRAIN_MARKOV_GATES_", "BRAIN_RNN-", "WORLD_BLOCKCATCH-"
_OUR_GATES = "DETERMINISTIC", "PROBABILISTIC"

# Any other value changes what a genome does, in a way that we do not copy.
_FIXED = {
    "WORLD-worldType": "BlockCatch",
    f"{_WORLD}patternStartPositions": "ALL",
    f"{_WORLD}scoreMethod": "ANY_ANY",
    "GENOME-genomeType": "Circular",
    "GENOME-sitesType": "char",
    "GENOME-alphabetSize": "256",
}
_FIXED_FOR_MARKOV = {
    f"{_MARKOV}evaluationsPreUpdate": "1",
    f"{_MARKOV}useGateRegulation": "0",
    f"{_MARKOV}hiddenThresholdSwitch": "0",
    f"{_MARKOV}outputThresholdSwitch": "0",
    "BRAIN_MARKOV_ADVANCED-randomizeUnconnectedOutputs": "0",
    "BRAIN_MARKOV_ADVANCED-bitsPerCodon": "8",
    "BRAIN_MARKOV_ADVANCED-bitsPerBrainAddress": "8",
}
_FIXED_FOR_RNN = {
    f"{_RNN}activationFunction": "tanh",
    f"{_RNN}discretizeRecurrent": "0",
    f"{_RNN}biasRange": "-1,1",
    f"{_RNN}weightRangeMapping": "0,1,0,1,0",
}
_GENOME = {
    "length": "sizeInitial",
    "min_length": "sizeMin",
    "max_length": "sizeMax",
    "point_rate": "mutationPointRate",
    "copy_rate": "mutationCopyRate",
    "delete_rate": "mutationDeleteRate",
    "min_segment": "mutationCopyMinSize",
    "max_segment": "mutationCopyMaxSize",
}


class _Value(NamedTuple):
    text: str
    place: str


class MabeSettings:
    """What some settings files say. A setting that they leave out has MABE's default."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files, self._values = files, dict[str, _Value]()
        self._refused: list[str] = []
        for file in files:
            self._read(file)

    def setup(self) -> Setup:
        """Raises `InputError`, with every setting that cannot be reproduced."""
        self._refused = []
        self._require(_FIXED)
        task, brain = self._task(), self._brain()
        if self._refused:
            raise InputError(
                "animat cannot score these genomes exactly as MABE did:\n"
                + "".join(f"    {line}\n" for line in self._refused)
                + "Give a run that was made with those settings."
            )
        genome = {
            ours: self._values[key].text
            for ours, theirs in _GENOME.items()
            if (key := f"GENOME_CIRCULAR-{theirs}") in self._values
        }
        try:
            return Setup(task=task, brain={**brain, "genome": genome})
        except SettingsError as error:
            raise InputError(
                f"{self._files[0].parent}: as animat's settings these do not work. {error}"
            ) from None

    def search(self) -> dict[str, Any]:
        """How the genomes were evolved, in MABE's own words."""
        optimizer = self._text("OPTIMIZER-optimizer", "Tournament")
        size = re.fullmatch(r"default\s+(\d+)", self._text("GLOBAL-initPop", "default 100"))
        prefix = f"OPTIMIZER_{optimizer.upper()}-"
        own = {
            key.removeprefix(prefix): value.text
            for key, value in self._values.items()
            if key.startswith(prefix)
        }
        return {**own, "kind": "mabe", "optimizer": optimizer, "population": size and int(size[1])}

    def _read(self, file: Path) -> None:
        try:
            lines = file.read_text(encoding="utf-8-sig").splitlines()
        except (OSError, UnicodeDecodeError):
            raise InputError(
                f"{file}: it cannot be read as UTF-8 text. Give the file as MABE wrote it."
            ) from None
        category = ""
        for number, line in enumerate(lines, start=1):
            place, text = f"{file}, line {number}", line.partition("#")[0].strip()
            name, equals, value = (part.strip() for part in text.partition("="))
            if text.startswith("%"):
                category = f"{text[1:].strip()}-"
            elif text.startswith("+"):
                raise InputError(
                    f'{place}: namespaces such as "{text}" cannot be imported. Give a run without any.'
                )
            elif equals:
                if (earlier := self._values.get(key := category + name)) and earlier.text != value:
                    raise InputError(
                        f"{place}: {key} is {value}, but {earlier.text} in {earlier.place}. "
                        "Keep only the settings files that the run used."
                    )
                self._values[key] = _Value(value, place)
            elif text:
                raise InputError(
                    f'{place}: "{text[:60]}" is no setting. Write name = value, or a comment after #.'
                )

    def _text(self, key: str, default: str) -> str:
        return self._values[key].text if key in self._values else default

    def _refuse(self, key: str, needed: str, default: str = "") -> None:
        text, place = self._values.get(key, (default, "MABE's default"))
        self._refused.append(f"{key} = {text} ({place}): it must be {needed}")

    def _require(self, fixed: dict[str, str]) -> None:
        for key, needed in fixed.items():
            if _plain(self._text(key, needed)) != _plain(needed):
                self._refuse(key, needed)

    def _matching(self, key: str, default: str, pattern: str, needed: str) -> str:
        """The setting's text, or if that is refused the default."""
        if re.fullmatch(pattern, text := self._text(key, default).replace(" ", "")):
            return text
        self._refuse(key, needed)
        return default

    def _whole(self, key: str, default: int) -> int:
        return int(self._matching(key, str(default), r"\d{1,9}", "a whole number"))

    def _task(self) -> dict[str, Any]:
        sizes = {}
        for name, key, default in (
            ("catch", "patternsToCatch", "1L,1R"),
            ("avoid", "patternsToMiss", "11L,11R"),
        ):
            needed = "solid blocks, each once to the left and once to the right, as in 11L,11R"
            patterns = self._matching(_WORLD + key, default, r"1+[LR](,1+[LR])*", needed).split(",")
            sizes[name] = list(dict.fromkeys(len(pattern) - 1 for pattern in patterns))
            if sorted(patterns) != sorted("1" * size + way for size in sizes[name] for way in "LR"):
                self._refuse(_WORLD + key, needed)
        extents = []
        for name in ("worldX", "startY"):
            extents.append(self._whole(f"{_WORLD}{name}Min", 20))
            if self._whole(f"{_WORLD}{name}Max", 20) != extents[-1]:
                self._refuse(f"{_WORLD}{name}Max", f"the same as {name}Min", "20")
        paddle = self._matching(
            f"{_WORLD}paddle", "110011", "110*11", "two sensors, a gap and two more, as in 110011"
        )
        return {**sizes, "gap": len(paddle) - 4, "width": extents[0], "steps": extents[1] + 1}

    def _brain(self) -> dict[str, Any]:
        if self._matching("BRAIN-brainType", "Markov", "Markov|RNN", "Markov or RNN") == "RNN":
            self._require(_FIXED_FOR_RNN)
            layers = self._matching(
                f"{_RNN}hiddenLayerSizes", "0", r"0|[1-9]\d{0,8}(,[1-9]\d{0,8})*", "0, or sizes above 0"
            )
            return {
                "kind": "rnn",
                "hidden": self._whole(f"{_RNN}nrOfRecurringNodes", 8),
                "layers": [int(size) for size in layers.split(",") if size != "0"],
                "binarize": "sign",
            }
        gates = [
            name for name in _OUR_GATES if self._whole(f"{_GATES}{name}-allow", int(name == _OUR_GATES[0]))
        ]
        others = (
            key
            for key in self._values
            if re.fullmatch(rf"{_GATES}(?!({'|'.join(_OUR_GATES)})-)\w+-allow", key)
        )
        self._require(
            _FIXED_FOR_MARKOV
            | dict.fromkeys(others, "0")
            | {f"{_GATES}{name}-IO_Ranges": "1-4,1-4" for name in gates}
        )
        if not gates:
            self._refuse(f"{_GATES}{_OUR_GATES[0]}-allow", "1, unless probabilistic gates are allowed")
        return {
            "gates": [name.lower() for name in gates],
            "hidden": self._whole(f"{_MARKOV}hiddenNodes", 8),
            "outputs_readable": bool(self._whole(f"{_MARKOV}recurrentOutput", 0)),
            "wrap_genes": False,
        }


def _plain(text: str) -> str:
    """Without spaces, and with 1 for 1.0."""
    return re.sub(r"\.0*(?!\d)", "", text.replace(" ", ""))
