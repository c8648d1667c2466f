import sys

from kgfe.cli import main

sys.exit(main())
