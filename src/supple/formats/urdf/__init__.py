"""Robots in the Unified Robot Description Format."""

from supple.formats.urdf.reader import read

__all__ = ["read"]
