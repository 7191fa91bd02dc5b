#!/usr/bin/env python
import sys

from corazon_web.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "manage")
    main()
