"""`python -m game.cli` is the `liveline` command."""

from game.cli import main

main()
