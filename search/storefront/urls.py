from django.urls import path

from search.storefront import product, results

app_name = "storefront"
urlpatterns = [
    path("", results.results, name="results"),
    path("more", results.more),
    path("suggestions", results.suggestions),
    path("click", results.click),
    path("product", product.product, name="product"),
    path("why", product.why),
]
