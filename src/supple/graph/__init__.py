"""Blend trees, layers, state machines and motion matching, played live for any number of characters."""

from supple.graph.animator import Animator
from supple.graph.foot_lock import FootLock
from supple.graph.frame import Frame
from supple.graph.matching import MotionDatabase, MotionMatching
from supple.graph.nodes import Blend1D, Blend2D, Layer, OneShot, Play, StateMachine, Transition

__all__ = [
    "Animator",
    "Blend1D",
    "Blend2D",
    "FootLock",
    "Frame",
    "Layer",
    "MotionDatabase",
    "MotionMatching",
    "OneShot",
    "Play",
    "StateMachine",
    "Transition",
]
