from django.urls import path

from search.analytics.page import analytics

urlpatterns = [path("", analytics, name="analytics")]
