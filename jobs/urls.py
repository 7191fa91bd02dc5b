from django.urls import path

from jobs.api.routes import api
from jobs.views import derive, explore, export, job, lookup, owning, saved, submit

urlpatterns = [
    path("", submit.submit_page, name="submit"),
    path("submit/upload", submit.upload, name="upload"),
    path("submit/check", submit.check, name="check"),
    path("results", lookup.results_page, name="results"),
    path("results/", lookup.results_page),
    path("results/<str:job_id>", job.job_page, name="job"),
    path("results/<str:job_id>/status", job.status, name="job-status"),
    path("results/<str:job_id>/again", submit.run_again, name="job-again"),
    path("results/<str:job_id>/cancel", job.cancel, name="job-cancel"),
    path("results/<str:job_id>/delete", job.delete, name="job-delete"),
    path("results/<str:job_id>/rename", owning.rename, name="job-rename"),
    path("results/<str:job_id>/claim", owning.claim, name="job-claim"),
    path("results/<str:job_id>/share", owning.share, name="job-share"),
    path("results/<str:job_id>/unshare", owning.unshare, name="job-unshare"),
    path("results/<str:job_id>/notify", owning.notify, name="job-notify"),
    path("results/<str:job_id>/files/<str:name>", job.file, name="job-file"),
    path("results/<str:job_id>/figures/<slug:name>", job.figure, name="job-figure"),
    path("results/<str:job_id>/exports/<str:name>", export.export, name="job-export"),
    path("results/<str:job_id>/names/<slug:side>", explore.names, name="job-names"),
    path("results/<str:job_id>/gene", explore.gene, name="job-gene"),
    path("results/<str:job_id>/peak", explore.peak, name="job-peak"),
    path("results/<str:job_id>/selection", explore.selection_file, name="job-selection"),
    path("results/<str:job_id>/selection/cluster", derive.cluster_selection, name="job-cluster-selection"),
    path("results/<str:job_id>/tables/<slug:name>", explore.table_rows, name="job-table"),
    path("results/<str:job_id>/significant/cluster", derive.cluster_significant, name="job-cluster-significant"),
    path("results/<str:job_id>/keep-k", derive.keep_k, name="job-keep-k"),
    path("results/<str:job_id>/views/save", saved.save_view, name="job-save-view"),
    path("results/<str:job_id>/views/delete", saved.delete_view, name="job-delete-view"),
    path("api/v1/", api.urls),
]
