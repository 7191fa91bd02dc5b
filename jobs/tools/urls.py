from django.urls import path

from jobs.tools import views

# An ID follows /results/, as a job's does, which is what keeps it out of the logs.
urlpatterns = [
    path("tools", views.score_page, name="tools"),
    path("tools/tests", views.tests_page, name="tools-tests"),
    path("tools/results/<str:scoring_id>", views.result_page, name="tools-result"),
    path("tools/results/<str:scoring_id>/measures.json", views.measures_file, name="tools-measures"),
    path("tools/results/<str:scoring_id>/figures/<slug:name>", views.figure, name="tools-figure"),
    path("tools/results/<str:scoring_id>/exports/<str:name>", views.export, name="tools-export"),
]
