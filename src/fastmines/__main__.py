import sys

from fastmines._cli import main

sys.exit(main())
