"""What a character holds, as plain data."""

from typing import Any

import numpy as np

from supple.errors import NotHumanoidError
from supple.formats import bone_map
from supple.formats.mechanics import inertia_data, limit_data
from supple.model import Character
from supple.model.roles import is_humanoid
from supple.model.units import unit_name
from supple.rig import detect_humanoid


def describe(character: Character) -> dict[str, Any]:
    """What `supple info --json` prints. Saved to a file, it is a bone map."""
    skeleton, origin = character.skeleton, character.origin
    points = np.concatenate([part.positions for part in character.deform()] or [skeleton.rest.positions()])
    refusal = _refusal(character)
    return {
        "version": bone_map.VERSION,
        "name": character.name,
        "format": origin.format if origin else "built in",
        "unit": origin.unit if origin else 1.0,
        "up": origin.up if origin else "y",
        "guessed": list(origin.guessed) if origin else [],
        "assumed": list(origin.assumed) if origin else [],
        "size": [round(float(side), 6) for side in (np.ptp(points, axis=0) if len(points) else np.zeros(3))],
        "humanoid": None if refusal else dict(skeleton.humanoid),
        "not_humanoid": refusal,
        "clips": [{"name": clip.name, "duration": clip.duration, "fps": clip.fps} for clip in character.clips],
        "meshes": [
            {
                "name": mesh.name,
                "vertices": len(mesh.positions),
                "triangles": len(mesh.triangles),
                "skinned": mesh.skin is not None,
            }
            for mesh in character.meshes
        ],
        "morphs": list(skeleton.morph_names),
        "expressions": {name: dict(mix.morphs) for name, mix in skeleton.expressions.items()},
        "joints": list(skeleton.names),
        "limits": {name: limit_data(limit) for name, limit in skeleton.limits.items()},
        "inertias": {name: inertia_data(inertia) for name, inertia in skeleton.inertias.items()},
    }


def guesses(character: Character) -> list[str]:
    """A phrase for each thing that was guessed in reading it."""
    if not (origin := character.origin):
        return []
    phrases = {"unit": f"unit {unit_name(origin.unit)}", "up": f"{origin.up.upper()} up"}
    return [phrases[what] for what in origin.guessed] + list(origin.assumed)


def _refusal(character: Character) -> str | None:
    if is_humanoid(character.skeleton.humanoid):
        return None
    try:
        detect_humanoid(character, character.skeleton.humanoid)
    except NotHumanoidError as reason:
        return str(reason)
    return "its map leaves out a limb"
