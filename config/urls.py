from django.contrib import admin
from django.urls import include, path
from django.views.i18n import set_language

admin.autodiscover()

shop_api = [
    path("", include("search.api.urls")),
    path("", include("search.relevance.urls")),
    path("", include("search.analytics.urls")),
    path("", include("products.urls")),
]

urlpatterns = [
    path("api/v1/shops/<slug:slug>/", include(shop_api)),
    path("s/<slug:slug>/", include("search.storefront.urls")),
    path("es/", include("search.es.urls")),
    path("1/", include("search.instantsearch.urls")),
    path("admin/relevance/<slug:slug>/", include("search.admin.urls")),
    path("admin/analytics/<slug:slug>/", include("search.analytics.admin_urls")),
    path("admin/install/<slug:slug>/", include("search.instantsearch.admin_urls")),
    path("admin/language/", set_language, name="set_language"),
    path("admin/", admin.site.urls),
    path("demo/", include("demo.urls")),
    path("", include("tenants.urls")),
    path("", include("operations.urls")),
]

handler400 = "operations.failures.bad_request"
handler403 = "operations.failures.forbidden"
handler404 = "operations.failures.not_found"
handler500 = "operations.failures.server_error"
