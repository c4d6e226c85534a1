"""Products over REST. Every write may be repeated."""

from collections import Counter
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from config import limits
from config.errors import Refusal, TooLarge
from products import validation
from products.api import serializers
from products.api.serializers import ProductSerializer, WaitSerializer, checked
from products.repository import ProductRepository
from products.wire import product_json
from tenants.views import ShopAPIView


class CatalogueView(ShopAPIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.repository = ProductRepository(self.shop)
        # Checked first, so that a bad parameter changes nothing.
        self.waits = "wait" in request.query_params and checked(WaitSerializer, request.query_params.dict())["wait"]

    def written(self, answer: object, status: int = 200) -> Response:
        if self.waits:
            self.repository.wait_until_searchable()
        return Response(answer, status)


@extend_schema(tags=["products"])
class ProductsView(CatalogueView):
    @extend_schema(
        operation_id="products_list",
        parameters=[serializers.PageQuerySerializer],
        responses=serializers.ProductPageSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        """List products by SKU, inactive ones included."""
        query = checked(serializers.PageQuerySerializer, request.query_params.dict())
        found = self.repository.page(query["after"], query["size"] + 1)
        page = found[: query["size"]]
        after = page[-1].sku if len(found) > len(page) else None
        return Response({"total": self.repository.count(), "products": list(map(product_json, page)), "next": after})

    @extend_schema(
        operation_id="products_upsert",
        parameters=[WaitSerializer],
        request=serializers.ONE_OR_MANY,
        responses=serializers.CountsSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        """Create or change one product or a list: all of them, or none. Fields left out keep their values."""
        products: list[Any] = request.data if isinstance(request.data, list) else [request.data]
        if len(products) > limits.BATCH_PRODUCTS:
            raise TooLarge(f"Send at most {limits.BATCH_PRODUCTS:,} products at once, or start an import.", "body")
        return self.written(self.repository.upsert(products))


@extend_schema(tags=["products"])
class ProductView(CatalogueView):
    @extend_schema(operation_id="products_get", responses=ProductSerializer)
    def get(self, request: Request, slug: str, sku: str) -> Response:
        """Read a product."""
        return Response(product_json(self.repository.require(_code(sku, "sku"))))

    @extend_schema(
        operation_id="products_replace",
        parameters=[WaitSerializer],
        request=ProductSerializer,
        responses={200: ProductSerializer, 201: ProductSerializer},
    )
    def put(self, request: Request, slug: str, sku: str) -> Response:
        """Replace or create a product. Fields left out are cleared."""
        record, is_new = self.repository.put(_addressed(request, sku))
        return self.written(product_json(record), 201 if is_new else 200)

    @extend_schema(
        operation_id="products_change",
        parameters=[WaitSerializer],
        request=ProductSerializer,
        responses=ProductSerializer,
    )
    def patch(self, request: Request, slug: str, sku: str) -> Response:
        """Change some of a product's fields."""
        return self.written(product_json(self.repository.update(_addressed(request, sku))))

    @extend_schema(operation_id="products_delete", parameters=[WaitSerializer], responses={204: None})
    def delete(self, request: Request, slug: str, sku: str) -> Response:
        """Delete a product."""
        self.repository.delete([self.repository.require(_code(sku, "sku")).sku])
        return self.written(None, 204)


@extend_schema(tags=["products"])
class BulkDeleteView(CatalogueView):
    @extend_schema(
        operation_id="products_delete_many",
        parameters=[WaitSerializer],
        request=serializers.SkusSerializer,
        responses=serializers.DeletedSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        """Delete many products. A SKU that does not exist is no error."""
        body = {"skus": request.data} if isinstance(request.data, list) else request.data
        skus = checked(serializers.SkusSerializer, body)["skus"]
        return self.written({"deleted": self.repository.delete({_code(sku, "skus") for sku in skus})})


@extend_schema(tags=["products"])
class SalesView(CatalogueView):
    @extend_schema(
        operation_id="sales_add",
        parameters=[WaitSerializer],
        request=serializers.OrderSerializer,
        responses=serializers.SaleSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        """Add an order's quantities to `sold`, once for each order id."""
        order = checked(serializers.OrderSerializer, request.data)
        quantities: Counter[str] = Counter()
        for item in order["items"]:
            quantities[_code(item["sku"], "items")] += item["quantity"]
        return self.written(self.repository.record_sale(order["order_id"], quantities))


def _code(sku: object, field: str) -> str:
    try:
        return validation.code(sku)
    except Refusal as refusal:
        raise validation.field_refusal("", field, refusal.message) from None


def _addressed(request: Request, sku: str) -> dict[str, Any]:
    if not isinstance(request.data, dict):
        raise Refusal("Send the product as one JSON object.", "body")
    if _code(request.data.get("sku", sku), "sku") != _code(sku, "sku"):
        raise Refusal("sku: This differs from the SKU in the address. Leave it out; a SKU cannot be changed.", "sku")
    return {**request.data, "sku": sku}
