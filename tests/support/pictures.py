"""The tutorial's pictures are taken by the test that follows it: RENEW_PICTURES=1 make test ARGS='-k mammary'."""

import io
import os

from PIL import Image

from tests.support.needs import CHECKOUT

COLOURS, MARGIN = 256, 10


def picture(name, first, last=None):
    """Of the page from the top of one element to the bottom of another."""
    if not os.environ.get("RENEW_PICTURES"):
        return
    page = first.page
    top, bottom = first.bounding_box(), (last or first).bounding_box()
    clip = {
        "x": top["x"] - MARGIN,
        "y": top["y"] + page.evaluate("scrollY") - MARGIN,
        "width": top["width"] + 2 * MARGIN,
    }
    clip["height"] = bottom["y"] + bottom["height"] - top["y"] + 2 * MARGIN
    shot = page.screenshot(full_page=True, clip=clip, style=".contents { position: static !important; }")
    image = Image.open(io.BytesIO(shot)).convert("RGB").quantize(COLOURS, Image.Quantize.FASTOCTREE)
    image.save(CHECKOUT / "docs" / "pictures" / f"{name}.png", optimize=True)
