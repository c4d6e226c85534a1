"""The rule editor."""

from datetime import UTC, datetime
from itertools import count
from typing import Any, NamedTuple

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from config.errors import Refusal
from products.repository import ProductRepository
from search.admin.pages import done, page_url, paged, render_page, search_query, shop_view, whole_number
from search.admin.previews import preview
from search.admin.vocabulary import ACTIONS
from search.ranking.config import Pin, Rule
from search.relevance import models
from search.relevance.checks import row_with_id
from search.relevance.live import fresh_config
from search.relevance.rules import SKU_LISTS, act_on, checked_rule, delete_rule, rule_skus, rules_of, save_rule
from search.shopper.search import search
from search.shopper.types import SearchParams
from tenants.models import Shop

LISTED_PRODUCTS = 4
SUGGESTED_CATEGORIES = 500

# Outside these bounds, a time with an offset has no UTC time to store.
_MOMENT = forms.DateTimeField(
    required=False,
    validators=[
        MinValueValidator(datetime.min.replace(tzinfo=UTC)),
        MaxValueValidator(datetime.max.replace(tzinfo=UTC)),
    ],
)


class Line(NamedTuple):
    """One product of a rule, as the form shows it."""

    sku: str = ""
    action: str = "pins"
    position: str = ""


@shop_view("GET")
def rules(request: HttpRequest, shop: Shop) -> HttpResponse:
    rows, now = paged(request, rules_of(shop).reverse()), timezone.now()
    listed = [row.as_config() for row in rows]
    names = _names(shop, [sku for rule in listed for sku in rule_skus(rule)[:LISTED_PRODUCTS]])
    described = [
        {
            "rule": rule,
            "lines": [(line, ACTIONS[line.action], names.get(line.sku)) for line in _lines(rule)[:LISTED_PRODUCTS]],
            "more": max(0, len(rule_skus(rule)) - LISTED_PRODUCTS),
            "early": rule.starts_at and now < rule.starts_at,
            "over": rule.ends_at and rule.ends_at <= now,
        }
        for rule in listed
    ]
    return render_page(request, shop, "workbench/rules.html", _("Rules"), {"rows": rows, "described": described})


@shop_view("GET", "POST")
def edit_rule(request: HttpRequest, shop: Shop, rule_id: int = 0) -> HttpResponse:
    rule = row_with_id(rules_of(shop), rule_id).as_config() if rule_id else Rule(query=request.GET.get("q", ""))
    form: dict[str, Any] = {name: getattr(rule, name) for name in ("query", "match", "category")}
    form |= {"starts_at": _local(rule.starts_at), "ends_at": _local(rule.ends_at)}
    lines, refusal = _lines(rule), None
    if request.method == "POST":
        form, lines = request.POST.dict(), _typed_lines(request.POST)
        try:
            save_rule(shop, _read(request.POST, rule_id))
            return done(request, _("Saved. Searches use it within two seconds."), page_url(shop, "rules"))
        except Refusal as error:
            refusal = error
    names = _names(shop, [line.sku for line in lines])
    everything = search(shop, SearchParams(size=1, facets=("category",), facet_size=SUGGESTED_CATEGORIES))
    context = {
        "form": form,
        "editing": rule_id,
        "lines": [(line, names.get(line.sku)) for line in [*lines, Line()]],
        "matches": models.Rule.Match.choices,
        "actions": ACTIONS,
        "categories": sorted(facet["value"] for facet in everything.facets["category"]),
        "refusal": refusal,
    }
    return render_page(request, shop, "workbench/rule.html", _("Rules"), context)


@shop_view("GET")
def preview_rule(request: HttpRequest, shop: Shop) -> HttpResponse:
    live = fresh_config(shop)
    try:
        rule = checked_rule(_read(request.GET, whole_number(request.GET, "editing", 0)))
        # Shown as it will be while it runs. A new rule comes last, and an edited one keeps its place.
        rules = {other.id: other for other in live.rules} | {rule.id: replace(rule, starts_at=None, ends_at=None)}
        params = SearchParams(q=rule.query, categories=(rule.category,) if rule.category else ())
        context: dict[str, object] = {
            "preview": preview(shop, params, live, replace(live, rules=tuple(rules.values()))),
            "unknown": sorted(set(rule_skus(rule)) - _names(shop, rule_skus(rule)).keys()),
        }
    except Refusal as refusal:
        context = {"hint": refusal.message}
    return render_page(request, shop, "workbench/parts/preview.html", "", context)


@shop_view("POST")
def remove_rule(request: HttpRequest, shop: Shop, rule_id: int) -> HttpResponse:
    delete_rule(shop, rule_id)
    return done(request, _("Deleted."), page_url(shop, "rules"))


@shop_view("POST")
def quick_rule(request: HttpRequest, shop: Shop) -> HttpResponse:
    sku, query = request.POST.get("sku", ""), search_query(request.GET)
    act_on(shop, query.get("q", ""), sku, _action(request.POST.get("action", "")))
    message = _("The rule for this search now covers %(sku)s. You can change or delete it under Rules.")
    return done(request, message % {"sku": sku}, page_url(shop, "order", query.urlencode()))


def _lines(rule: Rule) -> list[Line]:
    pins = [Line(pin.sku, "pins", str(pin.position)) for pin in rule.pins]
    return pins + [Line(sku, action) for action in SKU_LISTS for sku in getattr(rule, action)]


def _typed_lines(form: QueryDict) -> list[Line]:
    typed = zip(form.getlist("sku"), form.getlist("action"), form.getlist("position"), strict=False)
    return [Line(sku.strip(), action, position) for sku, action, position in typed if sku.strip()]


def _read(form: QueryDict, rule_id: int) -> Rule:
    lines = [line._replace(action=_action(line.action)) for line in _typed_lines(form)]
    wanted = [
        (line.sku, _clean(forms.IntegerField(required=False), line.position, _("Position")))
        for line in lines
        if line.action == "pins"
    ]
    taken = {position for _sku, position in wanted}
    free = (position for position in count(1) if position not in taken)
    return Rule(
        id=rule_id,
        query=form.get("query", ""),
        match="contains" if form.get("match") == "contains" else "exact",
        category=form.get("category", ""),
        pins=tuple(Pin(sku, next(free) if position is None else position) for sku, position in wanted),
        starts_at=_clean(_MOMENT, form.get("starts_at", ""), _("From")),
        ends_at=_clean(_MOMENT, form.get("ends_at", ""), _("Until")),
        **{action: tuple(line.sku for line in lines if line.action == action) for action in SKU_LISTS},
    )


def _clean(field: forms.Field, text: str, label: str) -> Any:
    try:
        return field.clean(text)
    except forms.ValidationError as error:
        raise Refusal(f"{label}: {error.messages[0]}") from None


def _action(name: str) -> str:
    if name not in ACTIONS:
        raise Refusal(_("Choose whether to pin, boost, bury or hide the product."), "action")
    return name


def _local(moment: datetime | None) -> str:
    return timezone.make_naive(moment).isoformat(timespec="seconds") if moment else ""


def _names(shop: Shop, skus: list[str]) -> dict[str, str]:
    return {sku: record.name for sku, record in ProductRepository(shop).by_sku(skus).items()}
