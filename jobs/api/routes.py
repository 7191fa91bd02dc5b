from jobs.api import owning, results, submit
from jobs.api.base import api
from jobs.tools.api import router as tools

__all__ = ["api"]

for part in (submit, results, owning):
    api.add_router("", part.router)
api.add_router("/tools", tools)
