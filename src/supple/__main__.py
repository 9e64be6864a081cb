"""`python -m supple`."""

from supple.cli import main

main()
