from django.urls import re_path

from demo.pictures import picture

urlpatterns = [
    re_path(r"^pictures/(?P<drawing>[a-z-]+)(?:_(?P<printed>[a-z]+))?/(?P<colour>[0-9a-f]{6})\.svg\Z", picture)
]
