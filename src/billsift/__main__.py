import sys

from billsift.cli.main import main

sys.exit(main())
