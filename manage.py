#!/usr/bin/env python
import sys

from corazon_web.commands.startup import manage_site

if __name__ == "__main__":
    manage_site(sys.argv)
