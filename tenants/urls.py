from django.urls import path

from tenants.api import views

urlpatterns = [
    path("api/v1/shops", views.ShopsView.as_view()),
    path("api/v1/shops/<slug:slug>", views.ShopView.as_view()),
    path("api/v1/shops/<slug:slug>/keys", views.KeysView.as_view()),
    path("api/v1/shops/<slug:slug>/keys/<int:id>", views.KeyView.as_view()),
    path("api/v1/shops/<slug:slug>/members", views.MembersView.as_view()),
    path("api/v1/shops/<slug:slug>/members/<int:id>", views.MemberView.as_view()),
]
