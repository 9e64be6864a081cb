"""Saying in numbers what is wrong with a clip."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

from supple.errors import InvalidValueError
from supple.maths import curves
from supple.model import Character, Clip
from supple.model.pose import require_fit
from supple.motion.performance import Performance
from supple.motion.quality import feet
from supple.motion.quality.build import Build
from supple.motion.quality.jitter import jitter
from supple.motion.quality.pops import pops
from supple.motion.quality.report import KINDS, Finding, Report
from supple.motion.quality.seam import Seam, named_as_loop
from supple.motion.quality.stretch import stretch
from supple.motion.quality.take import Take
from supple.motion.quality.tread import Tread

__all__ = ["Finding", "Report", "check"]

_BUILDS = WeakKeyDictionary[Character, Build]()


def check(clip: Clip, character: Character | None = None, *, loop: bool | None = None) -> Report:
    """Measure a clip's foot slide, hovering, sinking, pops, jitter, bone stretch and loop seam.

    Args:
        character: whose clip it is. With a mesh, the soles are the mesh's and the ground is y = 0; without one,
            they are a usual foot's and the floor is found in the motion.
        loop: whether the clip is meant to loop, so that a seam is a fault; by default its name and its motion tell.
    """
    if not isinstance(clip, Clip) or not isinstance(character, Character | None):
        raise InvalidValueError(f"check takes a Clip and then its Character, not {clip!r} and {character!r}")
    build = _build(clip, character)
    take = Take(replace(clip, skeleton=build.skeleton), build)
    tread = Tread.of(Performance(take.clip), build) if build.anatomy and clip.duration > 0.05 else None
    measured = {"jitter": jitter(take), "stretch": stretch(take)}
    measured["pop"] = pops(take, measured["jitter"][1])
    for kind, measure in (("slide", feet.slide), ("hover", feet.hover), ("sink", feet.sink)):
        measured[kind] = measure(take, tread) if tread else (None, [])
    seam = Seam.of(take)
    loop = _meant_to_loop(clip, seam, tread) if loop is None else bool(loop)
    measured["seam"] = (float(seam.gaps.max()), seam.findings(take) if loop else []) if seam else (None, [])
    findings = [finding for kind in KINDS for finding in measured[kind][1]]
    return Report(
        clip=clip.name,
        frames=len(take),
        fps=clip.fps,
        duration=clip.duration,
        loop=loop,
        **{kind: measured[kind][0] for kind in KINDS},
        seam_velocity=float(seam.jolts.max()) if seam else None,
        findings=tuple(sorted(findings, key=lambda finding: finding.first)),
        notes=_notes(build, tread) + _unseen(clip, build),
        _tread=tread,
    )


def _build(clip: Clip, character: Character | None) -> Build:
    """Measured once, since a character often has many clips."""
    if character is not None:
        require_fit(clip.skeleton, character.skeleton, f"clip {clip.name!r}")
    if not len(clip.skeleton):
        raise InvalidValueError(f"clip {clip.name!r} has no joints to check")
    if character is None or not character.meshes:
        return Build(Character((character or clip).skeleton, clips=[clip]))
    if character not in _BUILDS:
        _BUILDS[character] = Build(character)
    return _BUILDS[character]


def _meant_to_loop(clip: Clip, seam: Seam | None, tread: Tread | None) -> bool:
    marches = tread and tread.belt and all(len(curves.runs(foot)) and not foot.all() for foot in tread.contacts.T)
    return bool(named_as_loop(clip.name, clip.duration) or marches or (seam and seam.nearly_closes))


def _unseen(clip: Clip, build: Build) -> tuple[str, ...]:
    """On a humanoid, morphs are only the face; on anything else they may be all of the motion."""
    is_morphed = not build.anatomy and any(track.channel == "weight" for track in clip.tracks)
    return ("only joints are measured, and not the vertices that morphs move",) * is_morphed


def _notes(build: Build, tread: Tread | None) -> tuple[str, ...]:
    if tread is None:
        reason = "it is a single pose" if build.anatomy else "this is no humanoid (--map can make it one)"
        return (f"the feet were not checked: {reason}",)
    notes = {
        f"made on the spot; measured against a ground that moves at {tread.belt:.2f} m/s": tread.belt,
        "raised footholds were taken as stairs": tread.stairs,
        "no foot ever supports the body": not tread.settled.any(),
    }
    return tuple(note for note, holds in notes.items() if holds)
