"""The scenes of the simulated bodies. Each replays the agent's actions in the task itself."""

import cmath

from animat.report._agent._picture import FAINT, NODE_COLOURS, STRONG, WARM
from animat.report._agent._scenes._scene import DARK, PALE, Episode, Scene, box, shape
from animat.tasks import DoublePole, Hexapod, Legged, VisualCategorization, geometry

_LONGEST_WALK, _LONGEST_BALANCE = 300, 600
"""In units of time, and in steps. Thinned any further, strides and swings could not be followed."""

_BODY = "#8a8a8a"


def legged(task: Legged, episode: Episode) -> Scene:
    size, paving, centre = 70, 10, 38 + 35j
    joints = [(0j, 1)]
    if isinstance(task, Hexapod):
        spacing, aside = geometry.JOINT_SPACING, geometry.JOINT_ASIDE
        joints = [(place * spacing + side * aside * 1j, side) for side in (-1, 1) for place in (1, 0, -1)]
    shown, frames = episode.shown(round(_LONGEST_WALK / task.dt)), []
    for walks in episode.replay(task, shown):
        position, downs, aheads, asides = (values[..., 0, 0] for values in walks.pose)
        frame = [box(PALE, (x - position) % size, 0, 0.5, size) for x in range(0, size, paving)]
        legs, bearing = [], {}
        for leg, (joint, side) in enumerate(joints):
            foot = centre + joint + complex(aheads[leg], side * asides[leg])
            colour = (STRONG, WARM)[leg % 2] if downs[leg] else FAINT
            legs.append(shape(colour, centre + joint, foot, width=0.9))
            if downs[leg]:
                legs.append(shape(colour, foot, width=3))
                if aheads[leg] > -geometry.MAX_TRAIL:
                    bearing[leg] = foot
        if len(bearing) > 2:
            frame.append(shape("#009e7326", *(bearing[leg] for leg in (0, 1, 2, 5, 4, 3) if leg in bearing)))
        frames.append(
            [*frame, *legs, shape(_BODY, centre - 12, centre + 12, width=11), shape(DARK, centre, width=2)]
        )
    caption = "From above, walking to the right over the lines. A leg is coloured while its foot is down."
    if isinstance(task, Hexapod):
        caption += " The body moves only while its centre is within the shaded feet."
        caption += " The sensors are cut." * (not task.sensing[episode.case])
    return Scene(caption, size, size, shown, frames)


def visual_categorization(task: VisualCategorization, episode: Episode) -> Scene:
    radius, ground = geometry.RADIUS, geometry.START_HEIGHT + 25
    shown, frames = episode.shown(task.duration), []
    seen = [(falls.pose, falls.sensors.ravel().tolist()) for falls in episode.replay(task, shown)]
    places = [place.item() for pose, _ in seen for place in (pose.agent, pose.object)]
    width = max(ground + 20, max(places) - min(places) + 4 * radius)
    origin = (width - max(places) - min(places)) / 2 + ground * 1j
    circle = seen[0][0].circle.item()
    for pose, sensors in seen:
        agent, falling = origin + pose.agent.item(), origin + pose.object.item() - pose.height * 1j
        frame = []
        for (x, y), sensor in zip(geometry.RAYS, sensors, strict=True):
            reach = radius + geometry.RAY_LENGTH * (1 - sensor / geometry.SENSOR_AT_CONTACT)
            frame.append(shape(DARK if sensor else "#d8d8d8", agent, agent + reach * complex(x, -y), width=1))
        frame.append(shape(NODE_COLOURS["S"], agent, width=2 * radius))
        if circle:
            frame.append(shape(STRONG, falling, width=2 * radius))
        elif task.avoid == "line":
            frame.append(shape(WARM, falling - radius, falling + radius, width=2))
        else:
            frame.append(shape(WARM, *(falling + geometry.HALF_DIAGONAL * 1j**turn for turn in range(4))))
        frames.append(frame)
    aim = "circle to catch" if circle else f"{task.avoid} to avoid"
    caption = f"A {aim}, falling at x = {places[1]:.3g}. A ray is dark while it meets the object."
    return Scene(caption, width, ground + 20, shown, frames)


def double_pole(task: DoublePole, episode: Episode) -> Scene:
    width, height, track, limit = 5.4, 2.2, 2.7 + 1.6j, geometry.TRACK_LIMIT
    shown, frames = episode.shown(_LONGEST_BALANCE, from_end=len(episode.actions) < task.duration), []
    for carts in episode.replay(task, shown):
        place, long_angle, short_angle = carts.pose[::2, 0, 0]
        cart = track + place
        frame = [
            shape(FAINT, track - limit + 0.1j, track + limit + 0.1j, width=0.04),
            box(_BODY, cart.real - 0.25, cart.imag - 0.08, 0.5, 0.16),
        ]
        # The short pole is drawn three times its length, or its tilt could not be seen.
        for colour, hinge, length, angle in (
            (STRONG, cart - 0.13, 2 * geometry.HALF_LENGTHS[0], long_angle),
            (WARM, cart + 0.13, 6 * geometry.HALF_LENGTHS[1], short_angle),
        ):
            frame.append(
                shape(colour, hinge - 0.08j, hinge - 0.08j - 1j * cmath.rect(length, angle), width=0.06)
            )
        frames.append(frame)
    caption = "The cart must stay on the track. The short pole is drawn at three times its length."
    return Scene(caption, width, height, shown, frames)
