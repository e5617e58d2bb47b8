"""From a brain's outputs to the actions of a Gymnasium space. The rules serve bits and reals alike."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from animat.errors import SettingsError
from animat.kernels import Array


class ActionCode(NamedTuple):
    """How many outputs a space needs, and what turns them, `[episode, output]`, into an action for each."""

    outputs: int
    decode: Callable[[Array], Any]


def action_code(space: Any) -> ActionCode:
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete):
        return ActionCode(int(space.n), lambda outputs: (space.start + outputs.argmax(axis=1)).tolist())
    if isinstance(space, spaces.MultiDiscrete):
        return ActionCode(int(space.nvec.sum()), lambda outputs: _choices(space, outputs))
    if isinstance(space, spaces.MultiBinary):
        return ActionCode(spaces.flatdim(space), lambda outputs: _shaped(space, outputs > 0))
    if isinstance(space, spaces.Box):
        return ActionCode(2 * spaces.flatdim(space), lambda outputs: _amounts(space, outputs))
    if isinstance(space, spaces.Tuple | spaces.Dict):
        return _composite(space)
    raise SettingsError(
        ("env",), f"its actions are a {type(space).__name__}. Wrap it to take a Discrete or a Box."
    )


def _shaped(space: Any, values: Array) -> Array:
    return values.reshape(len(values), *space.shape).astype(space.dtype)


def _choices(space: Any, outputs: Array) -> Array:
    groups = np.split(outputs, np.cumsum(space.nvec)[:-1], axis=1)
    return _shaped(space, np.stack([group.argmax(axis=1) for group in groups], axis=1) + space.start.ravel())


def _amounts(space: Any, outputs: Array) -> Array:
    """A push less a pull, so that a brain of bits reaches both ends of the range and its middle."""
    low, high = (bound.ravel().astype(float) for bound in (space.low, space.high))
    net = outputs[:, 0::2].astype(float) - outputs[:, 1::2]
    bounded = np.isfinite(low) & np.isfinite(high)
    ends = np.where(bounded, low, -1), np.where(bounded, high, 1)
    amounts = ((ends[0] + ends[1]) / 2 + net * (ends[1] - ends[0]) / 2).clip(low, high)
    return _shaped(space, amounts.clip(-3e38, 3e38) if space.dtype.kind == "f" else np.rint(amounts))


def _composite(space: Any) -> ActionCode:
    names = list(space.spaces) if isinstance(space.spaces, dict) else None
    codes = [action_code(part) for part in (space.spaces.values() if names else space.spaces)]

    def decode(outputs: Array) -> list[Any]:
        groups = np.split(outputs, np.cumsum([code.outputs for code in codes])[:-1], axis=1)
        parts = zip(*(code.decode(group) for code, group in zip(codes, groups, strict=True)), strict=True)
        return [dict(zip(names, action, strict=True)) if names else action for action in parts]

    return ActionCode(sum(code.outputs for code in codes), decode)
