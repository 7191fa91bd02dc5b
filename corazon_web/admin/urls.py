from django.urls import path

from corazon_web.admin import jobs, users

urlpatterns = [
    path("admin", jobs.overview, name="admin"),
    path("admin/", jobs.overview),
    path("admin/jobs", jobs.job_list, name="admin-jobs"),
    path("admin/jobs/<int:number>", jobs.job_page, name="admin-job"),
    path("admin/users", users.user_list, name="admin-users"),
    path("admin/users/<int:number>", users.user_page, name="admin-user"),
]
