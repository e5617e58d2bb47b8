"""Print the tables of docs/speed.md, which has their method. Each peer is timed if its path is given."""

import argparse
from pathlib import Path

from against_deap import onemax
from block_catching import headline, other_brains
from commands import commands
from double_pole import double_pole
from erl import worlds
from large_studies import large_studies
from parts import pairs, searches, sizes
from scaling import scaling
from stages import stages
from walker import walkers

PEERS = {
    "mabe": "a lean MABE program",
    "mabe-r": "one that also gives each organism a column R",
    "mabe-sc": "one that gives the columns R and Sc",
    "mabe-run": "a folder that MABE wrote, to time its import",
    "pyanimats": "a program built on pyanimats, as block_catching.py describes",
    "beer": "a program built on Beer's package, as walker.py describes",
    "neat": "a checkout of neat-python whose CTRNN is mended (2.1 or later)",
    "deap": "a Python interpreter that can import DEAP",
}

TABLES = {
    "headline": headline,
    "brains": other_brains,
    "stages": lambda _: stages(),
    "pairs": lambda _: pairs(),
    "sizes": lambda _: sizes(),
    "searches": lambda _: searches(),
    "commands": lambda peers: commands(peers["mabe_run"]),
    "workers": lambda _: scaling(),
    "large": lambda _: large_studies(),
    "walkers": lambda peers: walkers(peers["beer"]),
    "poles": lambda peers: double_pole(peers["neat"]),
    "onemax": lambda peers: onemax(peers["deap"]),
    "erl": lambda _: worlds(),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, meaning in PEERS.items():
        parser.add_argument(f"--{name}", type=Path, metavar="PATH", help=meaning)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES), help="default: all")
    options = vars(parser.parse_args())
    for name in PEERS:
        if (path := options[name.replace("-", "_")]) and not path.exists():
            parser.error(f"--{name}: there is nothing at {path}")
    for table in options["tables"]:
        TABLES[table](options)


if __name__ == "__main__":
    main()
