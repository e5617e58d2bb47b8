import numpy as np
import pytest

import animat
from animat.search import GA, MapElites


def asked(search=None):
    loop = animat.AskTell(animat.brains.RNN(), (3, 1), search or GA(population=4))
    loop.ask()
    return loop


def test_fitness_may_be_negative_where_only_its_order_counts():
    loop = animat.AskTell(animat.brains.RNN(), (3, 1), GA(population=30, selection="tournament", elites=1))
    while loop.generation < 200:
        loop.tell([-int(agent.genome[:3].sum()) for agent in loop.ask()])
    assert loop.population[0].genome[:3].max() < 30


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: asked().ask(), "Call tell first"),
        (lambda: asked().population, "Call ask, then tell"),
        (lambda: animat.AskTell(animat.brains.RNN(), (3, 1)).tell([1]), "Call ask first"),
        (lambda: asked().tell([1, 2, 3]), r"got shape \(3,\). Pass a number for each of the 4 agents"),
        (lambda: asked().tell([1, 2, np.nan, 4]), "agent 2 has nan"),
        (lambda: asked().tell([1, -2, 3, 4]), "agent 1 has -2, and roulette needs at least 0"),
        (lambda: asked(GA(population=2, selection="lexicase")).tell([1, 2]), "case_scores: it is missing"),
        (
            lambda: asked(MapElites(founders=2)).tell([1, 2], {"R": [0, 1]}),
            r'measures\["Sc"\]: it is missing',
        ),
    ],
)
def test_a_mistake_says_what_to_do(mistake, message):
    with pytest.raises(animat.AnimatError, match=message):
        mistake()
