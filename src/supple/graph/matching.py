"""Motion matching."""


class MotionMatching:
    """A node that plays whichever frame of a database best continues the pose and goes where it is steered."""
