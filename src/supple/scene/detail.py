"""The keys that say how characters are spared when little or nothing of them is seen."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from supple.scene.fields import Checked, Numbers, Share


@dataclass(frozen=True, eq=False, kw_only=True)
class Detail(Checked):
    """How characters are spared. Sizes are shares of the picture's height, and 0 turns a level off.

    Attributes:
        cull: whether those out of view keep only their clocks and root motion.
        margin: how far out of view they are still shown, for their shadows' sake, in their own sizes.
        slow: below this size they are posed less often, in proportion.
        billboard: below this size they are billboards.
        fade: the seconds that a change to or from a billboard takes.
    """

    cull: bool = True
    margin: Annotated[float, Numbers(0, 1000)] = 2.0
    slow: Share = 0.12
    billboard: Share = 0.04
    fade: Annotated[float, Numbers(0, 10)] = 0.4
