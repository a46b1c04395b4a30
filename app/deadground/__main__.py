import sys

from deadground.cli import main

sys.exit(main())
