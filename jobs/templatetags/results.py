from django.template import Library

from analytics.figures.palette import colour_of_cluster

register = Library()
register.filter("cluster_colour", colour_of_cluster)
