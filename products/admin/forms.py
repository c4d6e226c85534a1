from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from msgspec import json
from unfold import widgets

from config.api import encode_json
from config.errors import Refusal
from products import validation
from products.importers.targets import structured
from products.models import Product
from products.repository import ProductRepository
from products.wire import product_json

_LISTS = ("category", "images", "tags")
_OBJECTS = ("attributes", "variants", "metadata")
_ONE_A_LINE = _("One on each line.")


def _line(label: Any, required: bool = False) -> forms.CharField:
    return forms.CharField(label=label, required=required, widget=widgets.UnfoldAdminTextInputWidget)


def _area(label: Any, rows: int, help_text: Any = "") -> forms.CharField:
    widget = widgets.UnfoldAdminTextareaWidget({"rows": rows})
    return forms.CharField(label=label, required=False, widget=widget, help_text=help_text)


def _price(label: Any, help_text: Any) -> forms.DecimalField:
    widget = widgets.UnfoldAdminDecimalFieldWidget
    return forms.DecimalField(label=label, required=False, widget=widget, help_text=help_text)


def _count(label: Any, help_text: Any = "") -> forms.IntegerField:
    widget = widgets.UnfoldAdminIntegerFieldWidget
    return forms.IntegerField(label=label, required=False, widget=widget, help_text=help_text)


class ProductForm(forms.ModelForm):  # type: ignore[type-arg]
    """Yields `changes`: only what the member edited, so that a sale or an import made meanwhile is kept."""

    brand = _line(_("Brand"))
    description = _area(_("Description"), 6)
    category = _area(_("Category"), 2, _("One path on each line, such as Clothing > Shirts."))
    price = _price(_("Price"), _("What the shopper pays now. Variants with a price of their own keep it."))
    list_price = _price(_("List price"), _("Shown struck out."))
    stock = _count(_("Quantity in stock"), _("Leave it empty if you do not count stock."))
    sold = _count(_("Number sold"))
    barcode = _line(_("Barcode"))
    url = _line(_("Link"))
    image_url = _line(_("Main picture"))
    images = _area(_("Pictures"), 3, _ONE_A_LINE)
    tags = _area(_("Tags"), 3, _ONE_A_LINE)
    attributes = _area(_("Attributes"), 4, '{"Material": ["Cotton", "Linen"]}')
    variants = _area(_("Variants"), 12, '[{"sku": "TS-001-M", "options": {"Size": "M"}, "price": 20, "stock": 5}]')
    metadata = _area(_("Metadata"), 4, _("A JSON object. It is returned with every hit, so it is public."))

    class Meta:
        model = Product
        fields = ("shop", "sku", "name", "status")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial = {name: _shown(name, value) for name, value in product_json(self.instance.record).items()}
            for field in self.fields.values():
                field.show_hidden_initial = True

    def clean(self) -> None:
        self.changes: dict[str, Any] = {"sku": self.instance.sku}
        edited = self.changed_data if self.instance.pk else self.fields
        for name in [name for name in edited if name in self.cleaned_data and name != "shop"]:
            value = self.cleaned_data[name]
            try:
                value = value.splitlines() if name in _LISTS else structured(value) if name in _OBJECTS else value
                validation.PRODUCT_CHECKS[name](value)
            except Refusal as refusal:
                self.add_error(name, f"{refusal.field}: {refusal.message}" if refusal.field else refusal.message)
            self.changes[name] = value
        is_new = not (self.instance.pk or self.errors)
        if is_new and ProductRepository(self.cleaned_data["shop"]).get(validation.code(self.changes["sku"])):
            self.add_error("sku", _("This shop has a product with this SKU. Choose another."))


def _shown(name: str, value: Any) -> Any:
    if name in _OBJECTS:
        return json.format(encode_json(value).decode()) if value else ""
    return "\n".join(value) if isinstance(value, list) else value
