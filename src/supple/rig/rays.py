"""Casting rays at a surface, with Embree."""

import numpy as np

from supple.errors import require_extra
from supple.maths import vector
from supple.maths.arrays import Bools, Floats, Ints
from supple.rig.surface import Surface

ENCLOSED = 0.7  # a point is inside if this share of the rays from it meet the mesh
_STEP = 1e-5  # of the size; past a hit, so that it is not found again
_GAP = 1e-3  # of the size; parts that are nearer are taken to touch
_MOST_HITS = 12


class Rays:
    """All points and distances are in the surface's own space."""

    def __init__(self, surface: Surface) -> None:
        require_extra("embreex", "rig", "rigging")
        from embreex import mesh_construction, rtcore_scene

        self.size, self._origin, self._parts = (
            surface.size,
            surface.points.mean(0),
            surface.parts[surface.triangles[:, 0]],
        )
        self._surface, self._scene = surface, rtcore_scene.EmbreeScene(robust=True)  # or rays slip through edges
        if len(surface.triangles):
            mesh_construction.TriangleMesh(
                self._scene, self._scaled(surface.points), surface.triangles.astype(np.int32)
            )

    def distances(self, starts: Floats, ways: Floats) -> tuple[Floats, Ints]:
        """How far each ray (n, 3), of unit direction, goes, and the triangle that it meets; inf and -1 for none."""
        hits = self._scene.run(self._scaled(starts), np.ascontiguousarray(ways, np.float32), output=1)
        met = np.where(hits["geomID"] >= 0, hits["primID"], -1)
        return np.where(met >= 0, hits["tfar"].astype(np.float64) * self.size, np.inf), met

    def room(self, start: Floats, ways: Floats) -> Floats:
        """(n,): how far a point is from the open air along unit `ways` (n, 3), through parts that overlap."""
        room, gone, going = np.zeros(len(ways)), np.zeros(len(ways)), np.arange(len(ways))
        for hit in range(_MOST_HITS):
            distances, met = self.distances(start + gone[going, None] * ways[going], ways[going])
            is_buried = hit == 0 and np.mean(met >= 0) > ENCLOSED
            going, distances, met = going[met >= 0], distances[met >= 0], met[met >= 0]
            leaves = vector.dot(self._surface.normals[self._surface.triangles[met]].sum(1), ways[going]) > 0
            in_air = (room[going] == gone[going]) & (distances > _GAP * self.size) & (not is_buried)
            gone[going] += distances + _STEP * self.size
            room[going[leaves]] = gone[going[leaves]]
            if not len(going := going[leaves | ~in_air]):
                break
        return room

    def encloses(self, start: Floats, end: Floats) -> bool:
        """Whether the line between two points stays under the skin, or all but."""
        span = vector.length(end - start)
        return bool(self.distances(start[None], (end - start)[None] / span)[0][0] > 0.5 * span)

    def crosses(self, starts: Floats, ways: Floats, parts: Ints) -> Bools:
        """(n,): whether each segment from a point of the surface, along `ways` (n, 3), goes through one of `parts`."""
        spans, ways = vector.length(ways), vector.normalize(ways)
        gone, crosses, going = 1e-3 * spans + _STEP * self.size, np.zeros(len(spans), bool), np.arange(len(spans))
        for _ in range(_MOST_HITS):
            distances, met = self.distances(starts[going] + gone[going, None] * ways[going], ways[going])
            gone[going] += distances + _STEP * self.size
            within = gone[going] < spans[going]
            going, met = going[within], met[within]
            crosses[going] = self._parts[met] == parts[going]
            if not len(going := going[~crosses[going]]):
                break
        return crosses

    def _scaled(self, points: Floats) -> Floats:
        return np.ascontiguousarray((points - self._origin) / self.size, np.float32)
