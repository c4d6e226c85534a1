from django.urls import path

from products.api.imports import ConfirmImportView, ImportsView, ImportView
from products.api.products import BulkDeleteView, ProductsView, ProductView, SalesView

urlpatterns = [
    path("products", ProductsView.as_view()),
    path("products:delete", BulkDeleteView.as_view()),
    path("products/<path:sku>", ProductView.as_view()),
    path("sales", SalesView.as_view()),
    path("imports", ImportsView.as_view()),
    path("imports/<uuid:id>", ImportView.as_view()),
    path("imports/<uuid:id>/confirm", ConfirmImportView.as_view()),
]
