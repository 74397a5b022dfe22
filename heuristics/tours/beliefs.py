"""Completing a clued tour by belief propagation, with reinforcement and negotiated prices.

The walks through the trellis that never turn straight back are summed exactly, by the
forward-backward algorithm. That each node is used once is relaxed to messages: a state weighs less
the more the other steps claim its node. Beliefs alone stay spread over many tours, or freeze a
few clashes short of one. So a state is reinforced by its own belief for as long as many steps are
unsure, and a node's appeal rises while it is neglected and falls while it is overused, as prices do
in routing by negotiated congestion.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from knightboard.graphs.tours.graph import Integers
from knightboard.graphs.tours.trellis import Trellis
from knightboard.kernels import rng
from knightboard.kernels.integers import uint64
from knightboard.kernels.jit import kernel
from knightboard.problems.budget import Budget

_SLICE = 0.025  # seconds
_ARC_SECONDS, _STEP_SECONDS = 4e-9, 2e-7  # roughly, in a sweep
_FIRST_RUN = 400  # sweeps before the first restart; each run is half as long again
_NOISE = 0.3
_SUREST = 1e3  # Unbounded claims feed on each other round short loops, and never recover.
_MOST_APPEAL = 1e20
_TINY, _ROUNDING = 1e-100, 1e-14  # floors that keep every sum positive
# Reinforcement is exp(pull) - 1. The pull grows while more than a share of the belief is astray.
_ASTRAY, _LEAST_PULL, _MOST_PULL, _PULL_UP, _PULL_DOWN = 0.03, 0.5, 5.0, 0.1, 0.03


class Messages(NamedTuple):
    # Row 0 is for the walks from the first step, and row 1 for those from the last.
    along: Any  # by arc: the weight of the walks that end with it
    into: Any  # by state: their sum over its arcs
    # By state.
    through: Any  # the weight of the whole walks through it, but for its own
    weight: Any
    bias: Any  # a random preference, which breaks ties
    liking: Any  # the bias, reinforced
    claimed_ahead: Any  # the claims on its node by the steps that this sweep has yet to reach
    # By node.
    claimed: Any  # by the steps that this sweep has passed
    use: Any  # the sum of its states' beliefs
    appeal: Any
    # By step.
    likeliest: Any
    pull: Any  # one number


class Beliefs:
    """A search that can be continued. It proves nothing."""

    def __init__(self, trellis: Trellis, seed: int) -> None:
        self._trellis, self._random = trellis, rng.state(seed)
        size, states, arcs = len(trellis.states) - 1, len(trellis.node), int(trellis.arcs[-1])
        self.seconds_a_sweep = arcs * _ARC_SECONDS + size * _STEP_SECONDS
        weights = np.zeros((2, arcs)), np.zeros((2, states)), *np.zeros((5, states))
        self._messages = Messages._make(
            (*weights, *np.zeros((3, size)), np.zeros(size, np.int64), np.zeros(1))
        )
        self.sweeps, self._begun, self._length = 0, 0, _FIRST_RUN

    def go(self, sweeps: float, budget: Budget) -> Integers | None:
        """The nodes of a tour, if one turns up in so many more sweeps."""
        last = self.sweeps + sweeps
        while self.sweeps < last:
            budget.check()
            if self.sweeps == self._begun + self._length:
                self._begun, self._length = self.sweeps, self._length * 3 // 2
            age = self.sweeps - self._begun
            most = min(_SLICE / self.seconds_a_sweep, self._length - age, last - self.sweeps)
            state = self._trellis, self._messages, self._random
            done, is_tour = _sweeps(*state, age, math.ceil(most))
            self.sweeps += done
            if is_tour:
                return np.asarray(self._trellis.node[self._messages.likeliest], np.int64)
        return None


@kernel
def _sweeps(trellis: Trellis, at: Messages, random: Any, age: int, most: int) -> tuple[int, bool]:
    """Sweep to and fro. Returns how often, and whether the likeliest states then form a tour."""
    size = len(at.likeliest)
    if age == 0:
        _start_afresh(trellis, at, random)
    for done in range(most):
        way, astray, boost = (age + done) & 1, 0.0, math.expm1(at.pull[0])
        for node in range(size):
            at.claimed[node] = at.use[node] = 0.0
        for passed in range(size):
            step = size - 1 - passed if way else passed
            _extend_walks(trellis, at, step, way, passed == 0)
            astray += _weigh(trellis, at, step, way, boost) / size
        for node in range(size):
            appeal = at.appeal[node] * math.exp(max(1.0 - at.use[node], -1.0))
            at.appeal[node] = min(max(appeal, 1 / _MOST_APPEAL), _MOST_APPEAL)
        if astray > _ASTRAY:
            at.pull[0] = min(at.pull[0] + _PULL_UP * min(0.2 + 3 * astray, 1.0), _MOST_PULL)
        else:
            at.pull[0] = max(at.pull[0] - _PULL_DOWN, _LEAST_PULL)
        if _is_tour(trellis, at):
            return done + 1, True
    return most, False


def _start_afresh(trellis: Trellis, at: Messages, random: Any) -> None:
    size = len(at.likeliest)
    at.pull[0] = 0.0
    for node in range(size):
        at.claimed[node], at.appeal[node] = 0.0, 1.0
    for arc in range(trellis.arcs[size]):
        at.along[1, arc] = 0.0
    for step in range(size - 1, -1, -1):
        low, high = trellis.states[step], trellis.states[step + 1]
        for state in range(low, high):
            at.into[0, state] = at.into[1, state] = 1.0
            at.liking[state] = at.bias[state] = 1.0 + _NOISE * rng.uniform(random)
            at.claimed_ahead[state] = at.claimed[trellis.node[state]]
            at.claimed[trellis.node[state]] += 1.0 / (high - low)


def _extend_walks(trellis: Trellis, at: Messages, step: int, way: int, is_first: bool) -> None:
    """Bring the walks that go one way up to this step, and join them to those that meet them."""
    here, there = uint64(way), uint64(1 - way)
    along, into, ends, returns = at.along, at.into, trellis.ends, trellis.returns
    for state in range(uint64(trellis.states[step]), uint64(trellis.states[step + 1])):
        into[here, state] = 1.0 if is_first else _TINY
        at.through[state] = into[there, state] if is_first else _TINY * _TINY
    if is_first:
        return
    for arc in range(uint64(trellis.arcs[step + way]), uint64(trellis.arcs[step + way + 1])):
        source, target = ends[here, arc], ends[there, arc]
        behind, ahead = into[here, source], into[there, target]
        walks = max(behind - along[here, returns[here, arc]], behind * _ROUNDING)
        along[here, arc] = walks = walks * at.weight[source]
        into[here, target] += walks
        ahead = max(ahead - along[there, returns[there, arc]], ahead * _ROUNDING)
        at.through[target] += walks * ahead


def _weigh(trellis: Trellis, at: Messages, step: int, way: int, boost: float) -> float:
    """Exchange one step's messages with the nodes. Returns the belief off its likeliest state."""
    low, high = uint64(trellis.states[step]), uint64(trellis.states[step + 1])
    best, top, rest, scale = low, 0.0, 0.0, 0.0  # Taking `top` from a total would lose `rest`.
    for state in range(low, high):
        node = trellis.node[state]
        rivals = at.claimed[node] + at.claimed_ahead[state] + 1 / _SUREST
        at.weight[state] = weight = at.appeal[node] * at.liking[state] / rivals
        scale += at.into[uint64(way), state] * weight
        mass = at.through[state] * weight
        rest += min(mass, top)
        if mass > top:
            best, top = state, mass
    at.likeliest[step] = best
    per_scale, per_total = 1.0 / scale, 1.0 / (top + rest)
    for state in range(low, high):
        node, mass = trellis.node[state], at.through[state] * at.weight[state]
        others = rest if state == best else top + rest - mass
        at.claimed_ahead[state] = at.claimed[node]  # for the sweep back
        at.claimed[node] += min(at.through[state] * at.liking[state] / others, _SUREST)
        at.use[node] += mass * per_total
        at.weight[state] *= per_scale
        at.liking[state] = at.bias[state] * (1.0 + boost * math.sqrt(mass * per_total))
    return float(rest * per_total)


def _is_tour(trellis: Trellis, at: Messages) -> bool:
    """Whether the likeliest states repeat no node and are joined by arcs. It spoils `use`."""
    for state in at.likeliest:
        if at.use[trellis.node[state]] < 0:
            return False
        at.use[trellis.node[state]] = -1.0
    for step in range(1, len(at.likeliest)):
        source, target, is_joined = at.likeliest[step - 1], at.likeliest[step], False
        for arc in range(trellis.arcs[step], trellis.arcs[step + 1]):
            is_joined |= trellis.ends[0, arc] == source and trellis.ends[1, arc] == target
        if not is_joined:
            return False
    return True
