"""Keeping hands out of a bulky body, and together where they touch."""
