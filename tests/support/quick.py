from jobs.worker import quick
from jobs.worker.supervision import Pool


def lend_for_quick_tasks(child, monkeypatch):
    pool = Pool()
    pool._idle.put(child)
    monkeypatch.setattr(quick, "quick_children", pool)
