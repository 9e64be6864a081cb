"""The iterative solvers: a skeleton as links, what is wrong with their pose, and the steps that mend it."""
