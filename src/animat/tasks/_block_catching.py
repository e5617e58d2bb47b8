"""Block catching, or active categorical perception (dissertation, section 2.3.2)."""

import functools
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.kernels import Array, jit
from animat.kernels.tiles import TILE, Tile, full, load, store, where
from animat.settings import OneOrMore
from animat.tasks._task import Task
from animat.tasks._trials import Trials

_Sizes = OneOrMore[Annotated[int, Field(ge=1)]]

# What is known of an episode, a byte each. Only the block's offset from the paddle changes. The position
# concept holds while the offset lies on an arc of the ring.
_OFFSET, _SIZE, _FIXED_CONCEPTS, _ARC_START, _ARC_LENGTH = range(5)
_TO_CATCH, _MOVING_LEFT, _POSITION, _COLOURED = 1, 2, 4, 8
_COLOUR_SENSOR = 16
_MOVE_LEFT, _MOVE_RIGHT = 1, 2


class BlockCatching(Task):
    """Catch some falling blocks and avoid others, with a paddle on a ring.

    The paddle is two sensors, a gap and two more sensors. In each step the agent senses and updates, the
    paddle moves one cell (left for the first action alone, right for the second alone), and the block drifts
    one cell. A block is caught if it shares a cell with the paddle, gap included, after the last step.

    Cases are ordered by colour, then by size (those to catch first), then by drift (left first), then by
    starting cell.
    """

    kind: Literal["block-catching"] = "block-catching"
    catch: _Sizes = Field((2,), min_length=1)
    """The size, or a list of sizes, of blocks to catch."""
    avoid: _Sizes = Field((4,), min_length=1)
    """The size, or a list of sizes, of blocks to avoid."""
    gap: int = Field(2, ge=0)
    """Cells between the two pairs of sensors."""
    width: int = Field(16, ge=4, le=255)
    """Cells in the ring."""
    steps: int = Field(34, ge=1, le=10_000)
    """Steps until the block lands."""
    position: Literal["side", "over"] = "side"
    """The third concept: whether the block's centre is left of the paddle's, or the block is over it."""
    colour: bool = False
    """Whether each case also comes with a coloured block, for `R_irrelevant`. A fifth sensor sees that."""

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        ring = f"the ring, which has {self.width} cells"
        if self._paddle > self.width:
            raise SettingsError(
                ("gap" if "gap" in self.model_fields_set else "width",),
                f"a paddle of four sensors and a gap of {self.gap} is wider than {ring}. "
                "Lower gap or raise width.",
            )
        seen = set()
        for key, sizes in (("catch", self.catch), ("avoid", self.avoid)):
            for size in sizes:
                if size > self.width:
                    raise SettingsError(
                        (key,), f"a block of {size} is wider than {ring}. Use a smaller block or raise width."
                    )
                if size in seen:
                    raise SettingsError(
                        (key if key in self.model_fields_set else "catch",),
                        f"size {size} is listed twice among catch and avoid. List each size once.",
                    )
                seen.add(size)
        return self

    @property
    def sensors(self) -> int:
        return 4 + self.colour

    @property
    def actions(self) -> int:
        return 2

    @property
    def concepts(self) -> tuple[str, ...]:
        position = "on the left" if self.position == "side" else "overhead"
        return "to catch", "moving left", position, *self.irrelevant

    @property
    def irrelevant(self) -> tuple[str, ...]:
        return ("coloured",) * self.colour

    @property
    def reports(self) -> tuple[str, ...]:
        return "caught", "avoided"

    @property
    def cases(self) -> int:
        return 2 * self.width * (len(self.catch) + len(self.avoid)) * (1 + self.colour)

    @property
    def duration(self) -> int:
        return self.steps

    @property
    def _paddle(self) -> int:
        return self.gap + 4

    def start(self, trials: Trials) -> "_Blocks":
        return _Blocks(trials.spread(_case_table(self).take(trials.cases, axis=1)), self.width, self._paddle)

    def merit(self, scores: Array, cases: int) -> Array:
        """Colour doubles the cases, but must not double the strength of selection."""
        return super().merit(scores, cases) / (1 + self.colour)

    def withheld(self, scheme: str, share: float) -> Array | None:
        """The schemes of section 5.3.8.1. `share` is of the starting cells."""
        cases = np.arange(self.cases).reshape(1 + self.colour, -1, 2, self.width)
        cells = round(share * self.width)
        schemes = {
            "spaced": cases[..., np.arange(cells) * self.width // max(cells, 1)],
            "grouped": cases[..., :cells],
            "one-block-one-direction": cases[:, np.argmin(self.catch + self.avoid), 0],
        }
        return schemes[scheme].ravel() if scheme in schemes else None


@functools.lru_cache(maxsize=64)
def _case_table(task: BlockCatching) -> Array:
    """How each case starts, `[fact, case]`."""
    width, paddle = task.width, task._paddle
    colours = [0, _COLOURED][: 1 + task.colour]
    grid = np.meshgrid(colours, task.catch + task.avoid, [_MOVING_LEFT, 0], np.arange(width), indexing="ij")
    colour, size, drift, offset = (axis.ravel() for axis in grid)
    if task.position == "side":
        # The centres are offset + (size - paddle) / 2 apart. Level counts as right, and opposite as left.
        arc_start = (width + paddle - size + 1) // 2
        arc_length = (2 * width + paddle - size + 1) // 2 - arc_start
    else:
        arc_start, arc_length = 1 - size, np.minimum(size + paddle - 1, width)
    fixed_concepts = np.isin(size, task.catch) * _TO_CATCH | drift | colour
    return np.array([offset, size, fixed_concepts, arc_start % width, arc_length], np.uint8)


class _Blocks:
    alive = None

    def __init__(self, facts: Array, width: int, paddle: int) -> None:
        self._facts, self._width, self._paddle = facts, width, paddle
        self._seen = np.empty((2, *facts.shape[1:]), np.uint8)
        self.sensors, self.concepts = self._seen[:1], self._seen[1:]
        _step(facts, self.sensors, False, self._seen, width, paddle)

    def step(self, actions: Array) -> None:
        _step(self._facts, actions, True, self._seen, self._width, self._paddle)

    def scores(self) -> Array:
        offset, size, fixed_concepts = self._facts[:_ARC_START]
        caught = (offset < self._paddle) | (self._width - offset < size)
        correct: Array = caught == (fixed_concepts & _TO_CATCH)
        return correct

    def reported(self) -> list[Array]:
        to_catch = self._facts[_FIXED_CONCEPTS] & _TO_CATCH != 0
        return [np.where(counted, self.scores(), np.nan) for counted in (to_catch, ~to_catch)]


@jit
def _step(facts: Array, actions: Array, move: bool, seen: Array, width: int, paddle: int) -> None:
    """Move the paddles and the blocks, if asked to, and write the sensors and the concepts to `seen`."""
    plane = facts.shape[1] * facts.shape[2]
    for lane in range(0, plane, TILE):
        lanes = plane - lane
        offset = load(facts, _OFFSET * plane + lane, lanes)
        fixed_concepts = load(facts, _FIXED_CONCEPTS * plane + lane, lanes)
        if move:
            action = load(actions, lane, lanes)
            offset = _behind(offset, where(action == _MOVE_LEFT, width - 1, 0), width)
            offset = _behind(offset, where(action == _MOVE_RIGHT, 1, 0), width)
            offset = _behind(offset, where(fixed_concepts & _MOVING_LEFT, 1, width - 1), width)
            store(facts, _OFFSET * plane + lane, lanes, offset)
        size = load(facts, _SIZE * plane + lane, lanes)
        sensors = (
            (_behind(full(0), offset, width) < size) & 1
            | (_behind(full(1), offset, width) < size) & 2
            | (_behind(full(paddle - 2), offset, width) < size) & 4
            | (_behind(full(paddle - 1), offset, width) < size) & 8
        )
        sensors = sensors | where(sensors, where(fixed_concepts & _COLOURED, _COLOUR_SENSOR, 0), 0)
        along_arc = _behind(offset, load(facts, _ARC_START * plane + lane, lanes), width)
        on_arc = along_arc < load(facts, _ARC_LENGTH * plane + lane, lanes)
        store(seen, lane, lanes, sensors)
        store(seen, plane + lane, lanes, fixed_concepts | on_arc & _POSITION)


@jit
def _behind(cell: Tile, distance: Tile, width: int) -> Tile:
    """`(cell - distance) % width`, for values below `width`."""
    return cell - distance + where(cell < distance, width, 0)
