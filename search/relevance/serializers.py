"""The shapes of synonyms and rules on the wire. What makes one valid is decided where they are stored."""

from typing import Any

from rest_framework import serializers

from config import limits
from search.relevance.models import Rule, Synonym
from tenants.api.serializers import Strict

PAGE_SIZE = 500


def _skus(help_text: str) -> serializers.ListField:
    sku = serializers.CharField(max_length=limits.SKU_CHARACTERS)
    return _Bounded(child=sku, max_length=limits.RULE_PRODUCTS, required=False, help_text=help_text)


class _Bounded(serializers.ListField):
    """Checks its length before its items, so that an oversized list is refused at once."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class _Row(Strict):
    def to_internal_value(self, data: Any) -> Any:
        # What was read can be written back, id and all.
        fields = {name: value for name, value in data.items() if name != "id"} if isinstance(data, dict) else data
        return super().to_internal_value(fields)


class SynonymSerializer(_Row):
    terms = _Bounded(
        child=serializers.CharField(max_length=limits.SYNONYM_CHARACTERS),
        min_length=2,
        max_length=limits.SYNONYM_TERMS,
        help_text="Words or phrases that mean the same.",
    )
    one_way = serializers.BooleanField(required=False, help_text="The first term finds the others, but not they it.")

    class Meta:
        model = Synonym
        fields = ("id", "terms", "one_way")


class PinSerializer(serializers.Serializer[Any]):
    sku = serializers.CharField(max_length=limits.SKU_CHARACTERS)
    position = serializers.IntegerField(min_value=1, max_value=limits.PAGE_SIZE)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A PATCH may leave out a rule's fields, but not a pin's.
        if missing := self.fields.keys() - attrs.keys():
            raise serializers.ValidationError({min(missing): ["This field is required."]})
        return attrs


class RuleSerializer(_Row):
    pins = _Bounded(child=PinSerializer(), max_length=limits.RULE_PRODUCTS, required=False)
    hide = _skus("SKUs that are never shown.")
    boost = _skus("SKUs that move up, if they match.")
    bury = _skus("SKUs that move down.")

    class Meta:
        model = Rule
        fields = ("id", "query", "match", "category", "pins", "hide", "boost", "bury", "starts_at", "ends_at")


class PageQuerySerializer(serializers.Serializer[Any]):
    after = serializers.IntegerField(default=0, min_value=0, help_text="The previous page's `next`.")


class _PageSerializer(serializers.Serializer[Any]):
    next = serializers.IntegerField(allow_null=True, help_text=f"A page holds {PAGE_SIZE}, in order of id.")


class SynonymListSerializer(_PageSerializer):
    synonyms = SynonymSerializer(many=True)


class RuleListSerializer(_PageSerializer):
    rules = RuleSerializer(many=True)
