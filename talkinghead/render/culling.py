"""Picks, for one frame, the triangles that face the camera and the edges of their outline.

Drawing those edges again as smooth lines antialiases the picture for a small part of the cost of
multisampling on a CPU (Sander, Hoppe, Snyder and Gortler's discontinuity edge overdraw).
"""

from dataclasses import dataclass

import numpy as np

from talkinghead.arrays import Floats, Ints
from talkinghead.face.model import Surface


@dataclass(frozen=True)
class Selection:
    """What to draw of each part."""

    indices: Ints
    """Vertex numbers: the triangles of all parts, then their lines, then the guides."""
    triangle_ends: list[int]
    line_ends: list[int]
    """Part k's run of `indices` is from ends[k] to ends[k + 1]."""

    def run(self, mode: str, part: int) -> tuple[int, int]:
        """Return where the indices for a part start and end, in a pass of the given mode."""
        if mode == "guides":
            return self.line_ends[-1], len(self.indices)
        ends = self.line_ends if mode == "outline" else self.triangle_ends
        return ends[part], ends[part + 1]


class Culler:
    """The connectivity of one surface."""

    def __init__(self, surface: Surface) -> None:
        parts = surface.parts
        counts = [len(part.triangles) for part in parts]
        self._triangles = np.concatenate([part.triangles for part in parts]).astype(np.uint32)
        self._corners = np.ascontiguousarray(self._triangles.T, dtype=np.intp)
        self._guides = np.ravel([] if surface.guides is None else surface.guides).astype(np.uint32)
        self._part_starts = np.cumsum([0, *counts])
        self._double_sided = np.repeat([part.double_sided for part in parts], counts)
        self._edges = self._triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        # Each side of a triangle knows the triangle across it, or the one past the last.
        start, end = surface.welded[self._edges].astype(np.int64).T
        keys, wanted = start << 32 | end, end << 32 | start
        order = np.argsort(keys)
        found = order[np.searchsorted(keys, wanted, sorter=order) % len(keys)]
        across = np.where(keys[found] == wanted, found // 3, len(self._triangles))
        # A line cannot follow the edge of a cut-out, but hair has a solid outline too.
        outlined = np.repeat(
            [part.alpha == "opaque" or part.material == "hair" for part in parts], counts
        )
        self._across = np.where(np.repeat(outlined, 3), across, np.arange(len(keys)) // 3).reshape(
            -1, 3
        )

    def select(self, vertices: Floats, clip_from_actor: Floats, *, outline: bool) -> Selection:
        """Choose from (vertices, 8), for a projection that puts the top row first."""
        x, y, w = (
            clip_from_actor[[0, 1, 3], :3] @ vertices[:, :3].T + clip_from_actor[[0, 1, 3], 3:]
        )
        screen = np.empty(len(w), dtype=np.complex64)
        screen.real, screen.imag = x / w, y / w
        a, b, c = (screen.take(corner) for corner in self._corners)
        front = ((b - a).conj() * (c - a)).imag < 0
        outside = (
            (x > w)
            + 2 * (x < -w).view(np.uint8)
            + 4 * (y > w).view(np.uint8)
            + 8 * (y < -w).view(np.uint8)
        )
        first, second, third = (outside.take(corner) for corner in self._corners)
        (drawn,) = np.nonzero((front | self._double_sided) & ((first & second & third) == 0))
        triangle_ends = 3 * np.searchsorted(drawn, self._part_starts)
        triangles = self._triangles.take(drawn, axis=0).ravel()
        if not outline:
            no_lines = [len(triangles)] * len(triangle_ends)
            return Selection(np.r_[triangles, self._guides], triangle_ends.tolist(), no_lines)
        facing = np.append(front.view(np.uint8), np.uint8(2))
        beyond = facing.take(self._across.take(drawn, axis=0))
        (sides,) = np.nonzero(((beyond == 2) | (beyond < facing.take(drawn)[:, None])).ravel())
        edges = 3 * drawn[sides // 3] + sides % 3
        line_ends = len(triangles) + 2 * np.searchsorted(edges, 3 * self._part_starts)
        indices = np.concatenate([triangles, self._edges.take(edges, axis=0).ravel(), self._guides])
        return Selection(indices, triangle_ends.tolist(), line_ends.tolist())
