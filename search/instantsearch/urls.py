from django.urls import path

from search.instantsearch import views

urlpatterns = [
    path("indexes/*/queries", views.queries),
    path("events", views.events),
]
