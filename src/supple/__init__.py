"""Supple: any motion on any character, feet planted."""
