"""The built-in figure, made by code: `bones` and `shape` describe it, `loft` and `assembly` build it."""

from supple.rig.mannequin.assembly import mannequin

__all__ = ["mannequin"]
