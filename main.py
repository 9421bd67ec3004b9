"""Start Liveline from a checkout; the same as the `liveline` command."""

from game.cli import main

if __name__ == "__main__":
    main()
