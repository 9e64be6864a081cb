"""What a kind of thing in a scene is made of: a `Part` that describes it, and a `System` that runs it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Protocol, Self

import numpy as np

from supple.maths.arrays import Floats, Ints
from supple.model import Character, Clip, Placement, Pose
from supple.model.fields import trusted
from supple.scene.clock import Tick
from supple.scene.fields import Checked

if TYPE_CHECKING:
    from supple.scene.world import World

# The order in which systems take each step.
SETTING, INPUT, CHARACTERS, PHYSICS, EFFECTS, CAMERA = range(6)


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(Checked):
    """A frozen description of something in a scene. Its fields are the keys of its table in a scene file.

    Attributes:
        name: what other parts, messages and `world[name]` know it by; its kind and a number by default.
    """

    stage: ClassVar[int] = SETTING
    name: str = ""

    def start(self, world: World) -> System:
        """A new run of it. Parts of earlier stages, and earlier ones of its own, have started."""
        raise NotImplementedError


class Drawable(Protocol):
    """What a system shows."""

    def kept(self) -> Self:
        """A copy that outlasts the next step."""

    def after(self, earlier: Self, blend: float) -> Self:
        """Part of the way from what was shown a step `earlier` to this."""


class System:
    """The state of a running part. Each method may be left as it is."""

    def step(self, tick: Tick) -> None:
        """Move on. The first step, which takes no time, is before anything is shown."""

    def shown(self) -> Sequence[Drawable]:
        """What there is to draw, as of the last step; always as many things, in one order."""
        return ()

    def posed(self) -> Sequence[Posed]:
        """What there is to bake, likewise."""
        return ()

    def bounds(self) -> Floats | None:
        """(2, 3): the least and the greatest corner of a box about it in the world, for a camera to frame."""
        return None


@dataclass(frozen=True, eq=False)
class Posed:
    """Copies of one character, with their local `pose` (count,) and their `placement` (count,)."""

    character: Character
    pose: Pose
    placement: Placement


@dataclass(frozen=True, eq=False)
class Shown:
    """Copies of one character that are in view.

    Attributes:
        ids: (count,) rising; which copies they are.
        matrices: (count, joint, 4, 4) in model space.
        weights: (count, morph).
        placement: (count,).
        opacity: (count,) below 1 for those that are fading in or out; or None.
    """

    character: Character
    ids: Ints
    matrices: Floats
    weights: Floats
    placement: Placement
    opacity: Floats | None = None

    def kept(self) -> Self:
        """See `Drawable`."""
        placement = Placement(self.placement.translation, self.placement.heading)
        return replace(
            self, ids=self.ids.copy(), matrices=self.matrices.copy(), weights=self.weights.copy(), placement=placement
        )

    def after(self, earlier: Self, blend: float) -> Self:
        """See `Drawable`. One that was not in view before is shown as it is."""
        _, now, then = np.intersect1d(self.ids, earlier.ids, assume_unique=True, return_indices=True)

        def mixed(new: Floats, old: Floats, turn: bool = False) -> Floats:
            out, change = np.array(new), new[now] - old[then]
            out[now] -= (1 - blend) * ((change + np.pi) % (2 * np.pi) - np.pi if turn else change)
            return out

        translation = mixed(self.placement.translation, earlier.placement.translation)
        heading = mixed(self.placement.heading, earlier.placement.heading, turn=True)
        matrices, weights = mixed(self.matrices, earlier.matrices), mixed(self.weights, earlier.weights)
        placement = trusted(Placement, translation=translation, heading=heading)
        return replace(self, matrices=matrices, weights=weights, placement=placement)


@dataclass(frozen=True, eq=False)
class Distant:
    """Copies of one character that are so small in the picture that billboards stand in for them.

    Attributes:
        ids: (count,) rising; which copies they are.
        clips: what they play, on the spot.
        playing: (count,) which of those has most weight in each one's pose.
        times: (count,) within that clip.
        placement: (count,).
        opacity: (count,) below 1 for those that are fading in or out.
    """

    character: Character
    ids: Ints
    clips: tuple[Clip, ...]
    playing: Ints
    times: Floats
    placement: Placement
    opacity: Floats

    def kept(self) -> Self:
        """See `Drawable`. Its arrays are its own."""
        return self

    def after(self, earlier: Self, blend: float) -> Self:
        """See `Drawable`. Its pictures are too few for a step to show, so only its places are blended."""
        _, now, then = np.intersect1d(self.ids, earlier.ids, assume_unique=True, return_indices=True)
        places = np.array(self.placement.translation)
        places[now] += (1 - blend) * (earlier.placement.translation[then] - places[now])
        return replace(self, placement=trusted(Placement, translation=places, heading=self.placement.heading))


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """Where a scene is seen from. `fov` is vertical, and `aspect` is the picture's width over its height."""

    eye: Floats
    target: Floats
    fov: float
    aspect: float = 16 / 9

    def kept(self) -> Self:
        """See `Drawable`."""
        return self

    def after(self, earlier: Self, blend: float) -> Self:
        """See `Drawable`."""
        mixed = {
            name: blend * vars(self)[name] + (1 - blend) * vars(earlier)[name] for name in ("eye", "target", "fov")
        }
        return replace(self, **mixed)


@dataclass(frozen=True, eq=False)
class Lighting:
    """A distant light. Colours are sRGB, from 0 to 1.

    Attributes:
        direction: (3,) of unit length, toward the light.
        strength: 1 is the usual key light's.
        ambient: 1 is the usual light from all round.
        sky: the backdrop's colour, or None for the usual one.
    """

    direction: Floats
    color: Floats
    strength: float
    ambient: float
    sky: Floats | None

    def kept(self) -> Self:
        """See `Drawable`."""
        return self

    def after(self, earlier: Self, blend: float) -> Self:
        """See `Drawable`. Light changes too slowly for a step to show."""
        return self
