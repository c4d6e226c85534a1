"""What if? A draft beside the live ranking, and the versions that were published."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from msgspec.structs import asdict, replace

from config.errors import Refusal
from search.admin.drafts import read_draft, sliders
from search.admin.pages import done, page_url, paged, render_page, search_params, shop_view, whole_number
from search.admin.previews import preview
from search.admin.search_box import filter_form
from search.admin.vocabulary import SIMILARITIES, changes, setting
from search.ranking.config import DEFAULT_PROFILES
from search.relevance import profiles
from search.relevance.judgements import judgements_of
from search.relevance.live import fresh_config, stored_profile
from tenants.models import Shop


@shop_view("GET")
def what_if(request: HttpRequest, shop: Shop) -> HttpResponse:
    live = fresh_config(shop)
    draft = live.profile
    try:
        draft = read_draft(request.GET, live.profile)
        outcome: dict[str, object] = {
            "preview": preview(shop, search_params(request), live, replace(live, profile=draft))
        }
    except Refusal as refusal:
        outcome = {"problem": refusal}
    context = {
        "version": live.version,
        "draft": asdict(draft),
        "draft_query": profiles.draft_query(draft, live.profile),
        "default_query": profiles.draft_query(DEFAULT_PROFILES[shop.language], live.profile),
        "changes": changes(live.profile, draft),
        "sliders": sliders(draft, live.profile),
        "similarities": SIMILARITIES,
        "formula": setting("similarity"),
        "judged": judgements_of(shop).exists(),
        **outcome,
        **filter_form(request),
    }
    template = "workbench/parts/draft.html" if "HX-Request" in request.headers else "workbench/what_if.html"
    return render_page(request, shop, template, _("What if?"), context)


@shop_view("POST")
def publish(request: HttpRequest, shop: Shop) -> HttpResponse:
    live = fresh_config(shop)
    draft, over = read_draft(request.GET, live.profile), whole_number(request.POST, "over")
    if draft == live.profile:
        raise Refusal(_("The draft is the same as the live ranking, so there is nothing to publish."))
    version = profiles.publish(shop, draft, request.user.get_username(), request.POST.get("note", ""), over=over)
    message = _("Version %(number)d is live. Shoppers see it within two seconds.") % {"number": version.number}
    return done(request, message, page_url(shop, "versions"))


@shop_view("GET", "POST")
def versions(request: HttpRequest, shop: Shop) -> HttpResponse:
    live = fresh_config(shop)
    if request.method == "POST":
        number = whole_number(request.POST, "number")
        profiles.roll_back(shop, number, request.user.get_username())
        message = _("Rolled back. Shoppers get the ranking of version %(number)d again.") % {"number": number}
        return done(request, message, page_url(shop, "versions"))
    previous = DEFAULT_PROFILES[shop.language]
    rows = [{"number": 0, "draft_query": profiles.draft_query(previous, live.profile)}]
    for version in profiles.history(shop):
        profile = stored_profile(shop, version.values)
        differences = {
            "changes": changes(previous, profile),
            "draft_query": profiles.draft_query(profile, live.profile),
        }
        rows.append({"number": version.number, "version": version, **differences})
        previous = profile
    context = {"rows": paged(request, rows[::-1]), "live": live.version}
    return render_page(request, shop, "workbench/versions.html", _("Versions"), context)
