"""Runs an agent in a Gymnasium environment, and gives what happens as moments."""

import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from pps_core.domains.bank import names
from pps_core.domains.bank.policies import Function, Policy, blaming
from pps_core.domains.bank.writer import Moment
from pps_core.errors import InputError
from pps_core.files.text import brief

SMOOTH = 10  # pictures a second
STEPWISE = 15  # steps a second, up to which each step is a situation
QUICKEST_STEP = 0.25  # seconds on the screen, for each of those
EPISODES = 10  # the fewest in a bank
LONGEST = 100  # situations in an episode
BARREN = 100  # episodes in a row without a situation, at which it gives up


@dataclass(frozen=True)
class Agent:
    """A policy or a rival gives an action or all the action values: see `Policy`."""

    policy: Function
    values: Function | None = None
    features: Function | None = None  # gives numbers by name; by default, the observation's
    feature_names: Sequence[str] = ()  # in place of those
    rivals: Mapping[str, Function] = field(default_factory=dict)
    reset: Function | None = None  # takes nothing, and is called before each episode
    first_action: int | None = None  # the number that its functions give for that


class Recorder:
    """The policy is called at every step. A function that keeps no state sees only situations.

    Args:
        every: The steps from one situation to the next. By default two come in a second.
    """

    def __init__(self, env: Any, agent: Agent, every: int | None = None) -> None:
        from gymnasium.spaces import Discrete

        from pps_core.domains.bank.vectors import Unbatched, single  # which needs Gymnasium

        env = single(env)
        if not isinstance(space := env.action_space, Discrete):
            fix = "wrap it in an ActionWrapper that offers a few"
            raise InputError(f"the actions must be Discrete, and are {brief(space)}; {fix}")
        self.env, self.agent, self._batched = env, agent, isinstance(env, Unbatched)
        self.count, self.first = int(space.n), int(space.start)
        actions = range(self.first, self.first + self.count)
        named = {"the policy": agent.policy, "the values": agent.values}
        named |= {f"the rival {name}": function for name, function in agent.rivals.items()}
        self._policies = [Policy(n, f, actions, agent.first_action) for n, f in named.items() if f]
        rate = env.metadata.get("render_fps") or SMOOTH
        self.every = every or (1 if rate <= STEPWISE else round(rate / 2))
        wanted = max(round(rate / SMOOTH), 1)
        self.stride = max(n for n in range(1, wanted + 1) if self.every % n == 0)
        self.seconds = round(max(self.stride / rate, QUICKEST_STEP / self.every, 0.02), 3)

    def episodes(
        self,
        situations: int,
        seed: int,
        progress: Callable[[], object] = lambda: None,
        warn: Callable[[str], object] = lambda _: None,
    ) -> Iterator[Iterator[Moment]]:
        """Until there are this many situations. Read each episode before asking for the next."""
        self._left, self._cut, barren = situations, 0, 0
        longest = min(-(-situations // EPISODES), LONGEST)
        for number in count():
            before = self._left
            yield self._episode([seed, number], min(longest, self._left), progress)
            if not self._left:
                if self._cut:
                    fix = "--every" if longest == LONGEST else "--every or --situations"
                    warn(
                        f"{self._cut} of {number + 1} episodes were cut off after {longest}"
                        f" situations; to teach what the agent does later, raise {fix}"
                    )
                for policy in self._policies:
                    for doubt in policy.doubts(bool(self.agent.reset)):
                        warn(doubt)
                return
            if (barren := barren + 1 if self._left == before else 0) == BARREN:
                raise InputError(f"episodes end before step {self.every + 1}; lower --every")

    def _episode(
        self, key: list[int], most: int, progress: Callable[[], object]
    ) -> Iterator[Moment]:
        seed = int(np.random.SeedSequence(key).generate_state(1)[0] >> 1)
        _seed_globals(seed)
        with blaming("the environment"):
            self.env.action_space.seed(seed)
            observation, _ = self.env.reset(seed=seed)
        with blaming("the reset"):
            for reset in filter(None, [self.agent.reset, *(p.reset for p in self._policies)]):
                reset()
        for step in range((most + 1) * self.every):
            picture = self._picture() if step % self.stride == 0 else None
            asked = step > 0 and step % self.every == 0
            answers = {
                policy.who: policy(observation)
                for policy in self._policies
                if asked or policy is self._policies[0] or policy.recurrent or self.agent.reset
            }
            action, _ = answers["the policy"]
            if asked:
                seen = self.env.plain if self._batched else observation
                yield self._situation(picture, seen, answers)
                self._left -= 1
                progress()
            elif step % self.stride == 0:
                yield Moment(picture)
            with blaming("the environment"):
                observation, _, terminated, truncated, _ = self.env.step(action + self.first)
            if terminated or truncated:
                break
        else:
            self._cut += self._left > 0
        yield Moment(self._picture())

    def _picture(self) -> Any:
        with blaming("drawing the environment"):
            return self.env.render()

    def _situation(self, picture: Any, observation: Any, answers: Mapping[str, Any]) -> Moment:
        agent, (action, values) = self.agent, answers["the policy"]
        if agent.values and (values := answers["the values"][1]) is None:
            raise InputError(f"the values must be {self.count} numbers, one for each action")
        with blaming("the features"):
            features = names.numbers(agent.features(observation) if agent.features else observation)
        given = agent.feature_names or (
            () if agent.features else names.features(self.env, features)
        )
        if given and len(given) != len(features):
            got = f"{len(given)}: {brief(', '.join(given))}"
            raise InputError(f"expected {len(features)} names, one for each feature; got {got}")
        features = dict(zip(given or features, features.values(), strict=True))
        rivals = {name: answers[f"the rival {name}"][0] for name in agent.rivals}
        return Moment(picture, action, values, features, rivals)


def _seed_globals(seed: int) -> None:
    """The generators that a stochastic policy is likely to draw from."""
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)
