"""Meshes with no joints: OBJ, STL and PLY."""

from supple.formats.meshes.reader import read

__all__ = ["read"]
