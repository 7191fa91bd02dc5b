from django.template import Library

from analytics.figures.palette import colour_of_cluster
from jobs.recipe_form.wording import in_form_words

register = Library()
register.filter("cluster_colour", colour_of_cluster)
register.filter("in_form_words", in_form_words)
