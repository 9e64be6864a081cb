"""Clips frame by frame, for programs that know no keys or no skins."""
