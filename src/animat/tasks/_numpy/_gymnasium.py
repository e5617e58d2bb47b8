"""Any Gymnasium environment as a task. Episodes step one at a time in Python, so this is the slow path."""

import functools
import json
import re
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from animat import own_code
from animat.errors import OwnCodeError, SettingsError, suggest
from animat.kernels import Array
from animat.settings import OneOrMore, word_or_function
from animat.tasks._numpy._episodes import World
from animat.tasks._numpy._gym_spaces import ActionCode, action_code
from animat.tasks._numpy._task import NumpyTask

_SIGN_OF_OBSERVATION = re.compile(r"observation\[(\d+)\]")
_SEEDS = 1 << 31


class Gymnasium(NumpyTask):
    """A Gymnasium environment. A case is an episode, and its score the sum of its rewards.

    Sensors are the observation, flattened. A discrete choice has an output for each option, and the largest
    wins, or the first in a tie. A continuous action has two, whose difference from -1 to 1 spans its range.
    The exponent of fitness is the score.
    """

    kind: Literal["gymnasium"] = "gymnasium"
    env: Annotated[str | Callable[..., Any], *word_or_function(other_words=True)] = "CartPole-v1"
    """A registered name, or a function that makes an environment, such as `"my_file.py:make"`."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Keywords for making it."""
    episodes: int = Field(8, ge=1, le=10_000)
    """Cases."""
    seeds: Literal["fresh", "fixed"] = "fresh"
    """Fresh seeds are drawn each generation, and shared by all agents. Fixed ones are the case numbers."""
    steps: int | None = Field(None, ge=1, le=1_000_000)
    """The most steps of an episode. Default: the environment's own limit."""
    hide: OneOrMore[Annotated[int, Field(ge=0)]] = ()
    """Positions in the flattened observation, from 0, that the agent does not sense."""
    cuts: OneOrMore[float] = ()
    """Each observation becomes a bit for each of these that it is above. Otherwise bit brains see signs."""
    concepts: OneOrMore[str] | dict[str, int] = ()
    """Keys of `info`, or a table of how many values each has. `"observation[1]"` is the sign of that one."""
    goal: float | None = None
    """The score that solves the task. Default: the environment's reward threshold."""

    real_actions: ClassVar[bool] = True
    episodes_at_once: ClassVar[int] = 256

    @property
    def real_sensors(self) -> bool:  # type: ignore[override]
        return not self.cuts

    @property
    def sensors(self) -> int:
        return (self._stock.observations - len(set(self.hide))) * max(1, len(self.cuts))

    @property
    def actions(self) -> int:
        return self._stock.code.outputs

    @property
    def cases(self) -> int:
        return self.episodes

    @property
    def duration(self) -> int:
        return self.steps or self._stock.limit

    @property
    def chance(self) -> bool:
        return self.seeds == "fresh"

    @property
    def _stock(self) -> "_Stock":
        return _stock(self.env, json.dumps(self.options), self.steps)

    def check(self) -> None:
        observations = self._stock.observations
        signs = [
            int(sign[1]) for name in self.concept_values if (sign := _SIGN_OF_OBSERVATION.fullmatch(name))
        ]
        for key, positions in (("hide", self.hide), ("concepts", signs)):
            if max(positions, default=0) >= observations:
                problem = f"there is no observation {max(positions)}. They run from 0 to {observations - 1}."
                raise SettingsError((key,), problem)
        if not self.duration:
            raise SettingsError(("steps",), "this environment has no limit of its own. Give the most steps.")
        super().check()

    def solved(self, scores: Array) -> Array:
        return scores >= (self._stock.goal if self.goal is None else self.goal)

    def merit(self, scores: Array, cases: int) -> Array:
        return scores

    def begin(self, world: World) -> None:
        seeds = world.random.integers(_SEEDS) if self.chance else world.case
        world.stock = stock = self._stock
        world.envs = stock.lend(seeds.size)
        first = [env.reset(seed=seed) for env, seed in zip(world.envs, seeds.ravel().tolist(), strict=True)]
        world.observed = np.array([stock.flatten(observation) for observation, _ in first], float)
        world.infos = [info for _, info in first]

    def sense(self, world: World) -> Array:
        shown: Array = np.delete(world.observed, self.hide, axis=1).T.reshape(-1, *world.case.shape)
        if self.cuts:
            return np.array([row > cut for row in shown for cut in self.cuts]).reshape(-1, *world.case.shape)
        return shown

    def truth(self, world: World) -> list[Array]:
        return [self._concept(world, name).reshape(world.case.shape) for name in self.concept_values]

    def act(self, world: World, actions: Array) -> Array:
        ended, flatten, infos = world.ended.reshape(-1), world.stock.flatten, world.infos
        going = np.flatnonzero(~ended)
        chosen = world.stock.code.decode(actions.reshape(len(actions), -1).T[going])
        observed, rewards, over = [], np.zeros(len(ended)), []
        for episode, action in zip(going.tolist(), chosen, strict=True):
            observation, rewards[episode], terminated, truncated, infos[episode] = world.envs[episode].step(
                action
            )
            observed.append(flatten(observation))
            over.append(terminated or truncated)
        world.observed[going], ended[going] = observed, over
        return rewards.reshape(world.case.shape)

    def _concept(self, world: World, name: str) -> Array:
        if sign := _SIGN_OF_OBSERVATION.fullmatch(name):
            return np.asarray(world.observed[:, int(sign[1])] > 0)
        infos = [None if over else info for info, over in zip(world.infos, world.ended.flat, strict=True)]
        for lacking in (info for info in infos if info is not None and name not in info):
            hint = suggest(name, map(str, lacking)) if lacking else "It is empty."
            raise OwnCodeError(
                f'task.concepts: after {world.step} steps, the environment\'s info has no "{name}". {hint} '
                "A concept must be there after reset, and after every step."
            )
        return np.array([0 if info is None else info[name] for info in infos])


class _Stock:
    """Environments of one kind. Making one is slow, so each rollout resets those that the last one used."""

    def __init__(self, make: Callable[[], Any]) -> None:
        from gymnasium import spaces

        first = own_code.call(make)
        self._make, self._envs = make, [first]
        space = getattr(first, "observation_space", None)
        if not (isinstance(space, spaces.Space) and space.is_np_flattenable):
            problem = "it gives no observations of a fixed size. Wrap it to give a Box or a Discrete."
            raise SettingsError(("env",), problem)
        self.observations: int = spaces.flatdim(space)
        self.flatten: Any = (
            np.ravel if isinstance(space, spaces.Box) else functools.partial(spaces.flatten, space)
        )
        self.code: ActionCode = action_code(first.action_space)
        self.limit: int = getattr(first.spec, "max_episode_steps", None) or 0
        threshold = getattr(first.spec, "reward_threshold", None)
        self.goal: float = np.inf if threshold is None else threshold

    def lend(self, count: int) -> list[Any]:
        self._envs += [self._make() for _ in range(count - len(self._envs))]
        return self._envs[:count]


@functools.lru_cache(maxsize=4)
def _stock(env: str | Callable[..., Any], options: str, steps: int | None) -> _Stock:
    try:
        import gymnasium
    except ModuleNotFoundError:
        problem = 'Gymnasium is not installed. Install animat with its extra, as in pip install ".[gym]".'
        raise SettingsError(("kind",), problem) from None
    keywords = json.loads(options)
    if callable(env):
        return _Stock(functools.partial(env, **keywords))

    def make() -> Any:
        try:
            return gymnasium.make(env, max_episode_steps=steps, disable_env_checker=True, **keywords)
        except gymnasium.error.Error as error:
            hint = (
                suggest(env, gymnasium.registry) if isinstance(error, gymnasium.error.UnregisteredEnv) else ""
            )
            raise SettingsError(
                ("env",), f'"{env}" is not registered. {hint}' if hint else str(error)
            ) from None
        except TypeError as error:
            raise SettingsError(("options",), f"{error}. Give the keywords that it takes.") from None

    return _Stock(make)
