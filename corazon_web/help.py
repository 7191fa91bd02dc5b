"""The Help tab shows the user's pages of the manual."""

import re
from functools import cache

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from django.views.decorators.http import require_safe
from django.views.static import serve
from markdown_it import MarkdownIt

PAGES = {
    "guide": "Getting started",
    "inputs": "Input files",
    "annotation": "Sample sheets and gene information",
    "methods": "Methods",
    "judging": "Judging and explaining clusters",
    "maps": "Maps",
    "comparing": "Comparing groups",
    "evaluating": "Evaluating a predictor",
    "exploring": "Exploring a result",
    "figures": "Figures for a paper",
    "tools": "Scoring and single tests",
    "recipe": "Recipe options",
    "results": "Result files",
    "account": "Your jobs and your account",
    "scripting": "API, command and Python",
}


@require_safe
def help_page(request: HttpRequest, page: str = "guide") -> HttpResponse:
    if page not in PAGES:
        raise Http404
    return render(request, "help.html", {"pages": PAGES, "page": page, "title": PAGES[page], "body": _html_of(page)})


@require_safe
def help_picture(request: HttpRequest, name: str) -> HttpResponseBase:
    """Beside the pages, as in the repository, so that one relative address serves both."""
    return serve(request, f"{name}.png", document_root=str(settings.DOCS_DIR / "pictures"))


@cache
def _html_of(page: str) -> SafeString:
    text = (settings.DOCS_DIR / f"{page}.md").read_text(encoding="utf-8")
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    html = re.sub(r'href="(\w+)\.md', r'href="\1', html)
    html = re.sub(r"<(h[23])>(.*?)</", lambda found: f'<{found[1]} id="{slugify(found[2])}">{found[2]}</', html)
    # Whatever can scroll sideways on a phone must be reachable by keyboard.
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace("</table>", "</table></div>")
    return mark_safe(html.replace("<pre>", '<pre tabindex="0">'))
