from django.contrib import admin
from django.urls import include, path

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
    path("admin/", admin.site.urls),
    path("", include("tenants.urls")),
    path("", include("operations.urls")),
]
