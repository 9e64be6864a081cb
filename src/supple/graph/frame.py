"""What a step gives."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from supple.errors import SuppleError
from supple.graph import layout as at
from supple.graph import skinning
from supple.graph.engine import Engine
from supple.maths.arrays import Floats, Ints
from supple.model import Mesh, Placement, Pose, PoseBuffers
from supple.model.fields import trusted


@dataclass(eq=False)
class Source:
    """What the newest frame reads from; `step` counts the changes that make an older one stale."""

    engine: Engine
    ids: Ints
    buffers: PoseBuffers | None = None  # the poses, once they have been asked for or modifiers have run
    posed: bool = False
    step: int = 0
    rows: Ints | None = None  # those whom the last step posed, if not everyone

    def __reduce__(self) -> tuple[object, ...]:
        """A copy of the buffers would part their pose from their arrays, so they are left to be made again."""
        return Source, (self.engine, self.ids, None, False, self.step)

    def pose_buffers(self) -> PoseBuffers:
        buffers = self._made()
        if not self.posed and self.rows is not None:
            self.store(self.rows, self.engine.poses_of(self.rows))
        elif not self.posed:
            self.engine.write_poses(buffers)
        self.posed = True
        return buffers

    def store(self, rows: Ints, poses: PoseBuffers) -> None:
        """Put some characters' `poses` (row,) among everyone's."""
        for name in ("translations", "rotations", "scales", "weights"):
            getattr(self._made(), name)[rows] = getattr(poses, name)

    def _made(self) -> PoseBuffers:
        if self.buffers is None:
            self.buffers = PoseBuffers.of(self.engine.skeleton.rest[None][np.zeros(len(self.ids), int)])
        return self.buffers


class Frame:
    """Every character after a step, a row each. Its arrays are read-only views, valid until the next step.

    Attributes:
        time: seconds since the animator began.
        dt: the length of the step.
    """

    _kept: tuple[Floats, Floats] | None = None  # a copy's own `_stored`

    def __init__(self, source: Source, time: float, dt: float) -> None:
        self._source, self._step, self.time, self.dt = source, source.step, time, dt
        self._threads, self._parents = source.engine.threads, source.engine.skeleton.parents

    def __repr__(self) -> str:
        return f"<Frame at {self.time:.3f} s>"

    @property
    def is_stale(self) -> bool:
        """Whether its animator has been stepped or changed since. A copy never is."""
        return self._kept is None and self._source.step != self._step

    @cached_property
    def ids(self) -> Ints:
        """(count,): each row's character."""
        return _read_only(self._live.ids)

    @cached_property
    def matrices(self) -> Floats:
        """(count, joint, 4, 4) in model space, for column vectors. Each is stored column by column, as OpenGL's are."""
        return _read_only(self._live.engine.unsettled.matrices.swapaxes(2, 3))

    @cached_property
    def pose(self) -> Pose:
        """(count,), without the travel. It is worked out when first read."""
        return self._live.pose_buffers().pose

    @cached_property
    def root_motion(self) -> Placement:
        """(count,): this step's travel and turn, as seen from the placement before it."""
        return placement_in(_read_only(self._live.engine.crowd.state), at.STEP_TRAVEL)

    @cached_property
    def placement(self) -> Placement:
        """(count,): from model space to the world."""
        return placement_in(_read_only(self._live.engine.crowd.state), at.PLACE)

    @cached_property
    def contacts(self) -> Floats:
        """(count, 2): how firmly the clips have a humanoid's left and right foot planted, from 0 to 1."""
        return _read_only(self._live.engine.crowd.state[:, at.CONTACTS : at.CONTACTS + 2])

    @cached_property
    def events(self) -> NDArray[Any]:
        """Those from the step's start up to its end, which is left out, in order of time.

        The fields are `character`, an id; `name`; `time`, on the animator's clock; and `row`.
        """
        engine = self._live.engine
        found, shares = engine.events()
        fields = [("character", "i8"), ("name", engine.event_names.dtype), ("time", "f8"), ("row", "i8")]
        events = np.empty(len(shares), fields)
        events["character"], events["row"] = self.ids[found[:, 0]], found[:, 0]
        events["name"], events["time"] = engine.event_names[found[:, 1]], self.time - self.dt * (1 - shares)
        return _read_only(events[np.argsort(shares, kind="stable")])

    def palette(self, mesh: Mesh, out: Floats | None = None) -> Floats:
        """(count, slot, 4, 4), for skinning on a GPU: from the mesh's space to model space, by `mesh.binding`'s slots.

        It is stored column by column, as `matrices` is. `out` is float32, and contiguous either so or row by row.
        """
        return skinning.palette(mesh, self._stored[0], out, self._threads)

    def skin(
        self, mesh: Mesh, positions: Floats | None = None, normals: Floats | None = None, *, world: bool = False
    ) -> tuple[Floats, Floats]:
        """Every character's `mesh`, morphed and skinned: its positions and normals, each (count, vertex, 3).

        They are in model space, or in the `world`. Give contiguous float32 arrays to have them filled; else new ones
        are made. Normals are those of `Character.deform`: of unit length, and true under uneven scale.
        """
        weights = self.pose.weights if skinning.require_mesh(mesh).morphs else None
        matrices, places = self._stored
        world_places = places if world else None
        return skinning.skin(mesh, self._parents, matrices, weights, world_places, positions, normals, self._threads)

    def copy(self) -> Frame:
        """A frame that keeps its values."""
        kept = object.__new__(Frame)
        arrays = {name: _read_only(getattr(self, name).copy()) for name in ("ids", "contacts", "events")}
        matrices, places = self._stored
        kept._kept = matrices.copy(), places[:, : at.STEP_TRAVEL].copy()
        arrays["matrices"] = _read_only(kept._kept[0].swapaxes(2, 3))
        placements = {
            name: Placement(p.translation, p.heading)
            for name in ("root_motion", "placement")
            for p in [getattr(self, name)]
        }
        same = {name: getattr(self, name) for name in ("time", "dt", "_threads", "_parents")}
        vars(kept).update(arrays | placements | same, pose=PoseBuffers.of(self.pose).pose)
        return kept

    @property
    def _stored(self) -> tuple[Floats, Floats]:
        """The matrices, and rows with the placement at `PLACE`, as kernels take them."""
        if self._kept:
            return self._kept
        crowd = self._live.engine.crowd
        return crowd.matrices, crowd.state

    @property
    def _live(self) -> Source:
        if self.is_stale:
            raise SuppleError("this frame is stale, since its animator has moved on; keep one with frame.copy()")
        return self._source


def placement_in(state: Floats, slot: int) -> Placement:
    """A view of four columns of the characters' state."""
    return trusted(Placement, translation=state[:, slot : slot + 3], heading=state[:, slot + at.HEADING])


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
