"""`supple info`."""

import json
from typing import Any

from supple.cli import options
from supple.cli.console import counted, say


def info(
    file: options.File,
    as_json: options.Json = False,
    bone_map: options.Map = None,
    unit: options.Unit = None,
    up: options.Up = None,
    allow_outside: options.AllowOutside = False,
) -> None:
    """Say what is in a file, and what was guessed about it."""
    from supple.pipeline.description import describe
    from supple.pipeline.files import load

    facts = describe(load(file, unit=unit, up=up, bone_map=bone_map, allow_outside=allow_outside))
    if as_json:
        print(json.dumps(facts, indent=2))
    else:
        _print(file, facts)


def _print(file: str, facts: dict[str, Any]) -> None:
    from supple.pipeline.units import unit_name

    say(f"{file}: {facts['format']}")
    for what, value in (("unit", unit_name(facts["unit"])), ("up", facts["up"].upper())):
        say(f"{what:10}{value}" + f" (guessed; --{what} overrides it)" * (what in facts["guessed"]))
    say(f"size      {' x '.join(f'{side:.3g}' for side in facts['size'])} m")
    say(f"joints    {len(facts['joints']):,}")
    if meshes := facts["meshes"]:
        vertices = counted(sum(mesh["vertices"] for mesh in meshes), "vertex", "vertices")
        triangles = counted(sum(mesh["triangles"] for mesh in meshes), "triangle")
        say(f"meshes    {len(meshes):,}, with {vertices} and {triangles}")
    if facts["morphs"]:
        say(f"morphs    {', '.join(facts['morphs'])}")
    say(f"clips     {len(facts['clips']):,}")
    width = max((len(clip["name"]) for clip in facts["clips"]), default=0)
    for clip in facts["clips"]:
        say(f"  {clip['name']:{width}}  {clip['duration']:7.2f} s at {clip['fps']:.4g} frames/s")
    if facts["humanoid"] is None:
        say(f"humanoid  no: {facts['not_humanoid']}")
    else:
        say(f"humanoid  {counted(len(facts['humanoid']), 'role')}")
        _print_roles(facts["humanoid"])


def _print_roles(roles: dict[str, str]) -> None:
    """Left and right side by side."""
    rows: dict[str, list[str]] = {}
    for role, joint in roles.items():
        part = role.removeprefix("left").removeprefix("right")
        row = rows.setdefault(part[0].lower() + part[1:], [""] if part == role else ["-", "-"])
        row[role.startswith("right")] = joint
    width = max(len(row[0]) for row in rows.values())
    for part, (first, *second) in rows.items():
        say(f"  {part:20}{first:{width}}  {''.join(second)}".rstrip())
