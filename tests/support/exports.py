"""A finished result in a folder, and what can be made from it."""

from analytics.export.products import make
from analytics.sections.page import write_views


class Exports:
    def __init__(self, result, folder):
        self.result, self.folder = result, folder / "result"
        result.write(self.folder, figures=False)
        self.views = write_views(result._analysis, self.folder / "views")

    def file(self, name):
        make(name, self.folder, self.views, target := self.folder.parent / name)
        return target

    def text(self, name):
        return self.file(name).read_bytes().decode()
