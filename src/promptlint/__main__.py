import os
import sys

# `python -m` puts the current folder first on the path, where the linted repository could shadow our imports.
if sys.path and sys.path[0] == os.getcwd():
    del sys.path[0]

from promptlint.cli import main

main()
