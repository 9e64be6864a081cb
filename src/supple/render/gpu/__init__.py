"""The side of drawing that talks to OpenGL. Places here are in the world's axes, from the camera's target."""
