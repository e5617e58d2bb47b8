import base64
import html
import json
import re
from xml.etree import ElementTree

import numpy as np
import own
import pytest
from built import agent_of, delay_line, logic_gene, mabe_agent
from families import founders
from reference_bodies import marcher, pole_gains

import animat
from animat import brains, tasks
from animat.errors import AnimatError
from animat.report import show

MARKUP = "</script><b>$x$&"


class Marked(own.Corridor):
    concepts = {MARKUP: 2, "third": 3}  # noqa: RUF012


class Blank(own.Follow):
    concepts = ()

    def truth(self, world):
        return []


def founder(brain, task):
    return animat.Agent(brain, founders(brain, task.sensors, task.actions, 1)[0], task)


def words(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_the_page_stands_alone_and_names_stay_text(tmp_path):
    portrait = show(founder(brains.RNN(hidden=2), Marked()), title=MARKUP)
    page = portrait.save(tmp_path / "agent.html").read_text()
    assert "<b>" not in page
    assert page.count("</script>") == 1
    assert not re.search(r"""(src|href)=(?!"data:)|url\(|https?:""", page)
    drawn = [words(base64.b64decode(data)) for data in re.findall(r'base64,([^"]+)"', page)]
    assert len(drawn) == len(portrait.figures) == 6
    assert sum(MARKUP in texts for texts in drawn) == 2
    episodes = json.loads(re.search(r"const episodes = (.*);", page)[1])
    assert episodes[0]["groups"][0]["names"] == [MARKUP, "third"]
    assert html.unescape(re.search('srcdoc="([^"]*)"', portrait._repr_html_())[1]) == page


def test_an_episode_is_animated_until_it_ends():
    walk, remember = logic_gene([0], [3], lambda _: 1), logic_gene([0, 5], [4, 5], int.__or__)
    agent = agent_of([walk, remember], own.Corridor(), hidden=1)
    trace = animat.evaluate(agent, seed=2).trace
    assert len(set(trace.alive.sum(axis=1))) > 1
    for case, episode in enumerate(show(agent, animate=range(12), seed=2).animation.episodes):
        rows = {group["title"]: np.transpose(group["rows"]) > 0 for group in episode["groups"]}
        for name in ("sensors", "memory", "actions"):
            assert np.array_equal(rows[name.title()], getattr(trace, name)[case, trace.alive[case]])


def test_the_scene_of_block_catching_is_what_mabe_saw(golden):
    line = next(line for line in golden if line["id"] == "deterministic-09")
    episodes = show(mabe_agent(line), animate=range(64)).animation.episodes
    paddles, blocks, sensors = (
        np.reshape(line["trace"][name], (64, 32, -1)) for name in ("paddle_x", "block_x", "sensors")
    )
    for case, episode in enumerate(episodes):
        size = line["world"]["catch" if case < 32 else "avoid"]
        frames = [(frame[-6 - size : -6], frame[-6:]) for frame in episode["scene"]["frames"]]
        for step, (block, paddle) in enumerate(frames[:-1]):
            assert (block[0].corners[0], paddle[0].corners[0]) == (blocks[case, step], paddles[case, step])
            assert [paddle[part].colour == "#1c1c1c" for part in (0, 1, 4, 5)] == list(sensors[case, step])
        block, paddle = ({shape.corners[0] for shape in shapes} for shapes in frames[-1])
        assert bool(block & paddle) == (line["hits"][case] == "1")


def test_a_hexapod_is_shown_with_its_gait_and_the_legs_that_it_had():
    task = tasks.Hexapod(time=200, dt=0.5, generator="mixed")
    portrait = show(marcher(task, (0, 0.5, 0, 0.5, 0, 0.5)), seed=3)
    assert "tripod in 2 of 2 cases" in repr(portrait)
    panels = portrait.gait.figure.axes
    assert "without sensors; a tripod, in cycles of 10.0" in panels[1].get_title("left")
    assert [len(bars.get_paths()) for bars in panels[0].collections] == [20, 21] * 3
    episode = portrait.animation.episodes[0]
    assert episode["shown"] == list(range(0, 401, 2))
    sensed = portrait.outcome.trace.sensors[0, ::2]
    for frame, angles in zip(episode["scene"]["frames"], sensed, strict=False):
        legs = np.array([shape.corners for shape in frame if shape.width == 0.9])
        ahead, aside = (legs[:, 2:] - legs[:, :2]).T
        np.testing.assert_allclose(np.arctan2(ahead, aside * np.repeat([-1, 1], 3)), angles, atol=2e-3)


def test_the_last_frame_of_a_fall_shows_its_score():
    portrait = show(founder(brains.RNN(hidden=1), tasks.VisualCategorization(offsets=9, speed=7)))
    for episode, miss in zip(
        portrait.animation.episodes, abs([1, 0] - portrait.outcome.case_scores), strict=True
    ):
        agent, falling = (
            np.reshape(own.corners, (-1, 2)).mean(axis=0) for own in episode["scene"]["frames"][-1][-2:]
        )
        assert min(abs(agent[0] - falling[0]), 45) == pytest.approx(45 * miss, abs=0.02)
        assert agent[1] - falling[1] == pytest.approx(15, abs=0.7)


class Balancing(brains.NumpyBrain):
    """It lets go after 700 steps."""

    def shapes(self, sensors, actions):
        return {"unused": 1}

    def step(self, weights, sensors, memory):
        return (pole_gains() * [4.8, 2, 0.52, 2, 0.52, 2] @ sensors)[:, None] * (memory < 700), memory + 1


@pytest.mark.parametrize(
    ("steps", "note", "fallen"), [(650, "first 600 of 650", False), (900, "last 600 of 7", True)]
)
def test_long_balancing_is_shown_from_its_start_or_up_to_its_fall(steps, note, fallen):
    portrait = show(founder(Balancing(hidden=1), tasks.DoublePole(steps=steps)))
    (episode,) = portrait.animation.episodes
    assert note in episode["note"]
    poles = np.array([shape.corners for shape in episode["scene"]["frames"][-1][-2:]])
    tilts = np.arctan2(poles[:, 2] - poles[:, 0], poles[:, 1] - poles[:, 3])
    assert (abs(tilts).max() > np.radians(34)) == fallen
    assert portrait.node_knockouts.table["score"].to_list() == [steps]


def test_the_figures_of_a_delay_line_say_what_it_does(tmp_path):
    portrait = show(delay_line(), largest_subset=2, normalise=None)
    assert "Knockouts lower the score for 3 of 4 gates." in repr(portrait)
    boxes = {text.get_text(): text.get_color() for text in portrait.wiring.figure.axes[0].texts}
    assert [boxes[f"{gate} deterministic"] == "black" for gate in range(4)] == [True, True, True, False]
    assert "H3" not in boxes
    bars = portrait.node_knockouts.figure.axes[0].patches
    assert [bar.get_width() < -0.4 for bar in bars] == [True, True, False, False]
    matrix = portrait.fragmentation_matrix
    assert "Largest subset tried: 2 of 4 nodes" in " ".join(words(matrix._repr_svg_()))
    assert matrix.figure.axes[0].images[0].get_array().ravel().tolist() == matrix.table["bits"][:4].to_list()
    assert {"1/0", "0/1"} <= set(words(portrait.state_transitions._repr_svg_()))
    assert portrait.wiring.save(tmp_path / "wiring.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(AnimatError, match=r"End the name with \.svg"):
        portrait.wiring.save(tmp_path / "wiring.doc")


def test_a_state_that_only_ends_an_episode_is_drawn():
    agent = agent_of([logic_gene([0], [6], lambda _: 1)], tasks.BlockCatching(steps=1), hidden=1)
    assert words(show(agent).state_transitions._repr_svg_()).count("50.0%") == 2


@pytest.mark.parametrize(
    ("agent", "figures", "sentence"),
    [
        (
            founder(brains.Markov(hidden=0), tasks.BlockCatching()),
            {"wiring", "gate_knockouts", "information_flow"},
            "no hidden nodes",
        ),
        (
            agent_of([], tasks.BlockCatching(steps=1), hidden=1),
            {"node_concept_matrix", "node_knockouts", "fragmentation_matrix", "state_transitions"},
            "No node is linked",
        ),
        (
            founder(brains.LSTM(hidden=30), Blank()),
            {"wiring", "node_knockouts", "information_flow", "state_transitions"},
            "names no concepts",
        ),
    ],
    ids=["no memory", "no gates", "no concepts"],
)
def test_what_an_agent_lacks_is_left_out_and_said(agent, figures, sentence):
    portrait = show(agent)
    assert set(portrait.figures) == figures
    assert sentence in portrait._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"animate": [40]}, "from 0 to 39"), ({"normalise": "max"}, "normalise: 'max' is not known")],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(AnimatError, match=message):
        show(delay_line(), **options)
