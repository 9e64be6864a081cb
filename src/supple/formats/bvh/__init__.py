"""Biovision Hierarchy files."""

from supple.formats.bvh.reader import read

__all__ = ["read"]
