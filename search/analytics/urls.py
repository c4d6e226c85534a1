from django.urls import path

from search.analytics.api import EventsView

urlpatterns = [path("events", EventsView.as_view())]
