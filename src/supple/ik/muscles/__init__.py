"""How far a human body turns: as joint limits, and as named values."""
