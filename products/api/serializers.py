"""The requests and answers of the product endpoints. Products themselves are checked by `products.validation`."""

from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework import serializers as s

from config import limits
from products.models import ImportJob, Product

Shape = s.Serializer[Any]


def _text(length: int, **more: Any) -> s.CharField:
    return s.CharField(max_length=length, required=False, allow_blank=True, allow_null=True, **more)


def _link() -> s.CharField:
    return _text(limits.URL_CHARACTERS, help_text="Starts with https://, http:// or /.")


def _price(help_text: str) -> s.FloatField:
    return s.FloatField(min_value=0, max_value=limits.PRICE, required=False, allow_null=True, help_text=help_text)


def _stock() -> s.IntegerField:
    return s.IntegerField(required=False, allow_null=True, help_text="Null: not tracked, so in stock.")


def _labels() -> s.ListField:
    return s.ListField(child=s.CharField(), required=False, max_length=limits.LIST_ITEMS)


def _flag(help_text: str) -> s.BooleanField:
    return s.BooleanField(default=False, help_text=help_text)


class VariantSerializer(Shape):
    sku = _text(limits.SKU_CHARACTERS, help_text="May be absent, and may repeat.")
    options = s.DictField(child=s.CharField(), required=False)
    price = _price("Null: the product's own.")
    list_price = _price("The price before a sale.")
    stock = _stock()
    barcode = _text(limits.SKU_CHARACTERS)
    image_url = _link()


class ProductSerializer(Shape):
    sku = s.CharField(max_length=limits.SKU_CHARACTERS)
    name = s.CharField(max_length=limits.NAME_CHARACTERS, required=False, help_text="A new product needs one.")
    brand = _text(limits.LABEL_CHARACTERS)
    description = _text(limits.DESCRIPTION_CHARACTERS)
    category = s.JSONField(required=False, allow_null=True, help_text="A path such as `Áo > Áo thun`, or a list.")
    price = _price("What the shopper pays now, in the shop's currency.")
    list_price = _price("The price before a sale.")
    sold = s.IntegerField(min_value=0, max_value=limits.QUANTITY, required=False)
    status = s.ChoiceField(Product.Status.values, required=False)
    stock = _stock()
    barcode = _text(limits.SKU_CHARACTERS)
    url = _link()
    image_url = _link()
    images = _labels()
    tags = _labels()
    attributes = s.DictField(child=_labels(), required=False)
    variants = VariantSerializer(many=True, required=False)
    metadata = s.DictField(required=False, help_text="Returned in hits, so public. Never searched.")
    created_at = s.DateTimeField(required=False)
    updated_at = s.DateTimeField(read_only=True)


ONE_OR_MANY = PolymorphicProxySerializer(
    "Products", [ProductSerializer, ProductSerializer(many=True)], resource_type_field_name=None, many=False
)


class WaitSerializer(Shape):
    wait = _flag("Answer once searches see the change.")


class PageQuerySerializer(Shape):
    after = s.CharField(default="", allow_blank=True, trim_whitespace=False, help_text="The last page's `next`.")
    size = s.IntegerField(min_value=1, max_value=limits.PAGE_SIZE, default=100)


class ProductPageSerializer(Shape):
    total = s.IntegerField()
    products = ProductSerializer(many=True)
    next = s.CharField(allow_null=True)


class CountsSerializer(Shape):
    created = s.IntegerField()
    updated = s.IntegerField()
    unchanged = s.IntegerField()


class SkusSerializer(Shape):
    skus = s.ListField(child=s.CharField(max_length=limits.SKU_CHARACTERS), max_length=limits.BATCH_PRODUCTS)


class DeletedSerializer(Shape):
    deleted = s.IntegerField()


class OrderItemSerializer(Shape):
    sku = s.CharField(max_length=limits.SKU_CHARACTERS, help_text="A product's or a variant's.")
    quantity = s.IntegerField(min_value=1, max_value=limits.QUANTITY, default=1)


class OrderSerializer(Shape):
    order_id = s.CharField(max_length=limits.SKU_CHARACTERS)
    items = s.ListField(child=OrderItemSerializer(), min_length=1, max_length=limits.BATCH_PRODUCTS)


class SaleSerializer(Shape):
    counted = s.BooleanField(help_text="False: this order was counted before.")
    unknown_skus = s.ListField(child=s.CharField())


class ImportOptionsSerializer(WaitSerializer):
    replace = _flag("Delete the products that are in none of the files.")
    confirm = _flag("Let `replace` delete more than a fifth of the catalogue.")
    skip_invalid = _flag("Import the products that have no error.")
    dry_run = _flag("Stop once the files are checked. The job can then be confirmed.")
    mapping = s.CharField(default="{}", help_text='JSON, from header to field: `{"Tên gọi": "name", "Ghi chú": ""}`.')


class UploadSerializer(Shape):
    file = s.ListField(child=s.FileField(), min_length=1, max_length=limits.IMPORT_FILES)


class ProblemSerializer(Shape):
    file = s.CharField(allow_null=True)
    row = s.IntegerField(allow_null=True)
    column = s.CharField(allow_null=True)
    message = s.CharField()


class ImportSerializer(CountsSerializer, DeletedSerializer):
    id = s.UUIDField()
    status = s.ChoiceField(ImportJob.State.values)
    percent = s.IntegerField(help_text="Of the present status's work.")
    skipped = s.IntegerField()
    needs_confirmation = s.BooleanField()
    error_count = s.IntegerField()
    errors = ProblemSerializer(many=True)  # type: ignore[assignment]
    warning_count = s.IntegerField()
    warnings = ProblemSerializer(many=True)
    ignored_columns = s.ListField(child=s.CharField())
    files = s.ListField(child=s.DictField(), help_text="Each file's layout, and the field of each column.")
    preview = ProductSerializer(many=True)
    created_at = s.DateTimeField()


def checked(shape: type[Shape], given: Any) -> dict[str, Any]:
    serializer = shape(data=given)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
