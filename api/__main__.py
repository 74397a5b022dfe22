"""`python -m knightboard`."""

import sys

if __name__ == "__main__":
    from knightboard.cli.main import main

    sys.exit(main())
