"""Blend trees, layers, state machines and motion matching, played live for any number of characters."""

from supple.graph.animator import Animator
from supple.graph.frame import Frame
from supple.graph.nodes import Blend1D, Blend2D, Layer, OneShot, Play, StateMachine, Transition

__all__ = ["Animator", "Blend1D", "Blend2D", "Frame", "Layer", "OneShot", "Play", "StateMachine", "Transition"]
