"""How to take the files that a command reads, as options."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from supple.cli.options import gathered, option

if TYPE_CHECKING:
    from supple.model import Character


@dataclass(frozen=True)
class Reading:
    """The fields are named as `animate` names them, so that `Options(**vars(reading))` hands them on."""

    bone_map: Annotated[Path | None, option("--map", "FILE", "Corrections to the character's bone map, as JSON.")] = (
        None
    )
    unit: Annotated[
        str | None, option("--unit", "UNIT", "The motion file's unit: m, cm, mm, dm, in, ft, cmu, or metres.")
    ] = None
    up: Annotated[str | None, option("--up", "AXIS", "The motion file's up axis: x, y, z, -x, -y or -z.")] = None
    source_fps: Annotated[
        float | None, option("--source-fps", "RATE", "Frames a second in a file of joint positions.")
    ] = None
    layout: Annotated[
        str | None,
        option("--layout", "NAME", "Which joints those are: smpl, coco, h36m, mediapipe, or a layout file."),
    ] = None
    allow_outside: Annotated[
        bool, option("--allow-outside", None, "Let a file refer to files outside its own folder.")
    ] = False

    def load(self, file: str | Path, groups: Sequence[str] | None = None) -> Character:
        """The character in `file`, taken so, or these `groups` of it."""
        from supple.pipeline.files import load

        return load(
            file,
            unit=self.unit,
            up=self.up,
            fps=self.source_fps,
            layout=self.layout,
            bone_map=self.bone_map,
            group=groups or (),
            allow_outside=self.allow_outside,
        )


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """A command with all these options in place of its parameter `reading`."""
    return gathered(command, "reading", Reading)
