"""What some tests need beyond Python. Without it they skip, except in CI, where it must be there."""

import os
import shutil
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


def absent(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names, also_in=()):
    path = os.pathsep.join([os.environ["PATH"], *map(str, also_in)])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None) or absent(
        f"{names[0]} is not installed"
    )


def real_data(name):
    path = CHECKOUT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the real table {name} is not beside the checkout")
    return path
