"""A humanoid apart from its rig: its build, and its motion as turns from one standard T-pose."""
