"""`python -m benchmarks.hosting [--set-ups embedded lab] [--parts faults crowd stored]` fails if a target is missed."""

import argparse
import sys

from benchmarks.hosting import crowd, faults, stored
from tests.support.set_ups import Embedded, Lab

SET_UPS = {"embedded": Embedded, "lab": Lab}
PARTS = {"faults": faults.run, "crowd": crowd.run, "stored": stored.run}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set-ups", nargs="+", choices=SET_UPS, default=list(SET_UPS))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    chosen, verdicts = parser.parse_args(), []
    for part in chosen.parts:
        for set_up in chosen.set_ups:
            print(f"\n{part}, {set_up}\n", flush=True)
            verdicts.append(PARTS[part](SET_UPS[set_up]))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
