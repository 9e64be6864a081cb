"""Changing a character's shape: squash and stretch, expressions, correctives and morphs."""
