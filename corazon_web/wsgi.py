from django.core.wsgi import get_wsgi_application

from corazon_web.commands.startup import configure
from corazon_web.proxy import behind_proxy

configure()
application = behind_proxy(get_wsgi_application())
