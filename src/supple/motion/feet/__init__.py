"""Finding where a motion's feet are planted, and planting a character's there."""
