import sys

from ms_custom_ops._cli import main

sys.exit(main())
