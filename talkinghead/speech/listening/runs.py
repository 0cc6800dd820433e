"""Runs of like values along the steps of a recording."""

import numpy as np

from talkinghead.arrays import Flags


def runs_of(flags: Flags) -> list[range]:
    """Return each unbroken run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [range(first, stop) for first, stop in edges.reshape(-1, 2).tolist()]


def as_slice(steps: range) -> slice:
    return slice(steps.start, steps.stop)
