from django.contrib import admin
from django.urls import path

from search.instantsearch.install import install

urlpatterns = [path("", admin.site.admin_view(install), name="install-search")]
