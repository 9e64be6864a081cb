"""The options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

File = Annotated[str, typer.Argument(metavar="FILE", help="A file, or mannequin, idle, walk or run.")]
Output = Annotated[Path, typer.Option("-o", "--output", metavar="OUT", help="The file to write: .glb, .gltf or .bvh.")]
Unit = Annotated[
    str | None,
    typer.Option("--unit", metavar="UNIT", help="The motion file's unit: m, cm, mm, dm, in, ft, cmu, or metres."),
]
Up = Annotated[
    str | None, typer.Option("--up", metavar="AXIS", help="The motion file's up axis: x, y, z, -x, -y or -z.")
]
Clips = Annotated[
    list[str] | None, typer.Option("--clip", metavar="NAME", help="Take only this clip; repeat it for several.")
]
Map = Annotated[
    Path | None, typer.Option("--map", metavar="FILE", help="Corrections to the character's bone map, as JSON.")
]
AllowOutside = Annotated[
    bool, typer.Option("--allow-outside", help="Let a glTF or URDF file refer to files outside its own folder.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
