from django.urls import path

from search.relevance import api

urlpatterns = [
    path("synonyms", api.SynonymsView.as_view()),
    path("synonyms/<int:id>", api.SynonymView.as_view()),
    path("rules", api.RulesView.as_view()),
    path("rules/<int:id>", api.RuleView.as_view()),
]
