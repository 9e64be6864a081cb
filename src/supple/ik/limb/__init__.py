"""The "two-bone" method: an arm or a leg, solved in closed form within its limits."""
