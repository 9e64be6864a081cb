"""Writers for what is sampled frame by frame: arrays as .npz or CSV, and vertices as OBJ."""
