import numpy as np
import pytest
from built import delay_line
from reference_bodies import marcher

import animat
from animat import inspection
from animat.errors import InputError
from animat.tasks import Hexapod, Walker

TRIPOD = 0, 0.5, 0, 0.5, 0, 0.5


def test_stances_are_listed_with_their_times():
    table = inspection.gait(marcher(Walker(time=25, dt=0.5), [0.25]))
    assert table.rows() == [(0, "leg", 2.5, 8.5), (0, "leg", 12.5, 18.5), (0, "leg", 22.5, 25)]


@pytest.mark.parametrize(("phases", "tripod"), [(TRIPOD, True), ((0, 0.2, 0.4, 0.5, 0.7, 0.9), False)])
def test_the_table_of_tripods_says_what_the_task_reports(phases, tripod):
    agent = marcher(Hexapod(time=40, dt=0.5, generator="mixed", starts=2), phases)
    table = inspection.tripod(agent, cases=[3, 0])
    assert table["case", "tripod", "cycle"].rows() == [(3, tripod, 10), (0, tripod, 10)]
    np.testing.assert_allclose(table["phases"][0], phases, atol=1e-9)
    assert animat.evaluate_all([agent], agent.task, measures="tripod")["tripod"] == tripod
    stances = inspection.gait(agent, cases=[3]).filter(case=3, leg="right front")
    assert stances["start"].to_list()[-2:] == [25, 35]


def test_one_stride_is_no_rhythm():
    agent = marcher(Hexapod(time=8, dt=0.5), TRIPOD)
    assert inspection.tripod(agent).rows() == [(0, False, None, None)]


def test_an_observed_agent_is_run_again_for_other_luck_cases_or_tasks():
    agent = marcher(Hexapod(time=20, dt=0.5, starts=3), TRIPOD)
    observed = inspection.Observed(agent, seed=1)
    tables = []
    for options in ({"seed": 1}, {}, {"seed": 1, "cases": [1]}, {"seed": 1, "task": Hexapod(time=9, dt=0.5)}):
        tables.append(inspection.state_transitions(observed, **options).rows())
        assert tables[-1] == inspection.state_transitions(agent, **options).rows()
    assert len(set(map(tuple, tables))) == 4


def test_a_task_without_the_legs_is_refused():
    with pytest.raises(InputError, match="no legs"):
        inspection.gait(delay_line())
    with pytest.raises(InputError, match="six legs"):
        inspection.tripod(marcher(Walker(), [0]))
