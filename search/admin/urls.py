from django.urls import path

from search.admin import facets, judgements, measuring, order, rules, synonyms, what_if, why_not
from search.relevance.models import Run

app_name = "workbench"

urlpatterns = [
    path("", order.order, name="order"),
    path("quality/", order.quality, name="quality"),
    path("why-not/", why_not.why_not, name="why-not"),
    path("why-not/fix/", why_not.fix, name="fix"),
    path("products/", why_not.product_options, name="product-options"),
    path("what-if/", what_if.what_if, name="what-if"),
    path("what-if/publish/", what_if.publish, name="publish"),
    path("versions/", what_if.versions, name="versions"),
    path("synonyms/", synonyms.synonyms, name="synonyms"),
    path("synonyms/preview/", synonyms.preview_synonym, name="synonym-preview"),
    path("synonyms/import/", synonyms.import_synonyms, name="synonym-import"),
    path("synonyms/export/", synonyms.export_synonyms, name="synonym-export"),
    path("synonyms/<int:synonym_id>/", synonyms.synonyms, name="synonym"),
    path("synonyms/<int:synonym_id>/delete/", synonyms.remove_synonym, name="synonym-delete"),
    path("rules/", rules.rules, name="rules"),
    path("rules/new/", rules.edit_rule, name="rule-new"),
    path("rules/quick/", rules.quick_rule, name="rule-quick"),
    path("rules/preview/", rules.preview_rule, name="rule-preview"),
    path("rules/<int:rule_id>/", rules.edit_rule, name="rule"),
    path("rules/<int:rule_id>/delete/", rules.remove_rule, name="rule-delete"),
    path("facets/", facets.facets, name="facets"),
    path("judgements/", judgements.judgements, name="judgements"),
    path("judgements/grade/", judgements.grade, name="grade"),
    path("judgements/delete/", judgements.remove_query, name="judgement-delete"),
    path("judgements/import/", judgements.import_judgements, name="judgement-import"),
    path("judgements/export/", judgements.export_judgements, name="judgement-export"),
    path("evaluation/", measuring.evaluation, name="evaluation"),
    path("evaluation/<int:run_id>/", measuring.run, {"kind": Run.Kind.EVALUATION}, name="evaluation-run"),
    path("tune/", measuring.tune, name="tune"),
    path("tune/<int:run_id>/", measuring.run, {"kind": Run.Kind.TUNING}, name="tuning-run"),
]
