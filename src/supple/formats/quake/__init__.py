"""Quake II's and Quake III's models, MD2 and MD3, whose frames are whole sets of vertices."""

from supple.formats.quake.reader import read

__all__ = ["read"]
