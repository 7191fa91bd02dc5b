from django.core.wsgi import get_wsgi_application

from corazon_web.commands.startup import configure

configure()
application = get_wsgi_application()
