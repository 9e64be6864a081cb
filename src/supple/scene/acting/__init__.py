"""What the parts `Actor` and `Crowd` are made of."""
