from django.urls import path, re_path

from search.es import pits, protocol, rank_eval, views

# Without a slug, the shop is the key's.
urlpatterns = [
    path("<slug:slug>/_search", views.search),
    path("_search", views.search),
    path("<slug:slug>/_count", views.count),
    path("<slug:slug>/_explain/<path:sku>", views.explain),
    path("<slug:slug>/_rank_eval", rank_eval.rank_eval),
    path("<slug:slug>/_analyze", views.analyze),
    path("_analyze", views.analyze),
    path("<slug:slug>/_pit", pits.open_pit),
    path("_pit", pits.close_pit),
    path("<slug:slug>/_search/point_in_time", pits.open_pit),
    path("_search/point_in_time", pits.close_pits),
    path("", views.about),
    re_path(r"(?P<path>.+)", protocol.unsupported),
]
