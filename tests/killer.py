"""Kills a driver at random moments: `killer.py FOLDER KILLS SETTINGS`. Prints how many left a draft.

Each driver is forked from this process, as starting Python would take far longer than it lives.
"""

import json
import os
import random
import signal
import sys
import time
from pathlib import Path

import animat
from animat.evolution import load_kernels
from animat.experiments._folders import _writer
from animat.experiments._running import _evolving

if __name__ == "__main__":
    out, kills, experiment = Path(sys.argv[1]), int(sys.argv[2]), animat.Experiment(**json.loads(sys.argv[3]))
    for cell in experiment.plan.cells:
        load_kernels(cell.built.setup)
    _evolving.SEGMENT_SECONDS = _writer._SECONDS_BETWEEN_PARTS = 0
    chance, take, attempt, mid_write = random.Random(1), _writer.Writer.__init__, 0, 0
    while kills:
        heard, told = os.pipe()
        if not (driver := os.fork()):
            # The clock starts once the folder is taken, or in one kill of ten before that.
            _writer.Writer.__init__ = lambda *given, told=told: (take(*given), os.write(told, b"."))[0]
            animat.run(experiment, out / str(attempt), workers=1, progress=False)
            os._exit(0)
        os.close(told)
        if chance.random() > 0.1:
            os.read(heard, 1)
        time.sleep(chance.uniform(0, 0.12))
        os.kill(driver, signal.SIGKILL)
        os.close(heard)
        status = os.waitstatus_to_exitcode(os.waitpid(driver, 0)[1])
        assert status in (0, -signal.SIGKILL)
        kills, attempt = kills - bool(status), attempt + (not status)
        mid_write += any(out.glob(f"{attempt}/.draft/*"))
    print(mid_write)
