"""`FootPlacement`: the modifier that keeps any number of feet on uneven ground."""
