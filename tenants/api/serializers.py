from typing import Any

from rest_framework import serializers

from tenants.models import ApiKey, Membership, Shop

PAGE_SIZE = 500


class Strict(serializers.ModelSerializer[Any]):
    """Refuses a field that it would otherwise ignore, so that a misspelt change is not reported as made."""

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        writable = [name for name, field in self.fields.items() if not field.read_only]
        for name in data:
            if name not in writable:
                raise serializers.ValidationError({name: [f"This cannot be set here. Use {', '.join(writable)}."]})
        return values


class ShopSerializer(Strict):
    origins = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Sites that may search from a browser, or `*`."
    )

    class Meta:
        model = Shop
        fields = (
            *("slug", "name", "language", "currency", "suspended", "origins", "storefront_enabled", "explain_public"),
            *("show_sold", "logo_url", "colour", "product_url_template", "created_at"),
        )
        read_only_fields: tuple[str, ...] = ("slug", "language")


class NewShopSerializer(ShopSerializer):
    slug = serializers.RegexField(r"^[a-z0-9][a-z0-9_-]*$", max_length=63)
    name = serializers.CharField(max_length=200, required=False)
    search_key = serializers.CharField(read_only=True, allow_null=True)
    admin_key = serializers.CharField(read_only=True, allow_null=True)

    class Meta(ShopSerializer.Meta):
        fields = (*ShopSerializer.Meta.fields, "search_key", "admin_key")  # type: ignore[assignment]
        read_only_fields = ()


class ShopQuerySerializer(serializers.Serializer[Any]):
    after = serializers.CharField(default="", allow_blank=True, help_text="The previous page's `next`.")


class ShopListSerializer(serializers.Serializer[Any]):
    shops = ShopSerializer(many=True)
    next = serializers.CharField(allow_null=True, help_text=f"A page holds {PAGE_SIZE} shops, in order of slug.")


class KeySerializer(Strict):
    class Meta:
        model = ApiKey
        fields = ("id", "kind", "name", "ending", "requests_per_minute", "created_at", "revoked_at")
        read_only_fields = ("kind", "revoked_at")


class NewKeySerializer(KeySerializer):
    kind = serializers.ChoiceField(ApiKey.SHOP_KINDS)
    key = serializers.CharField(read_only=True, source="secret", help_text="The secret, which is not stored.")

    class Meta(KeySerializer.Meta):
        fields = (*KeySerializer.Meta.fields, "key")  # type: ignore[assignment]


class KeyListSerializer(serializers.Serializer[Any]):
    keys = KeySerializer(many=True)


class MemberSerializer(Strict):
    email = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ("id", "email", "role")


class NewMemberSerializer(MemberSerializer):
    email = serializers.EmailField(source="user.username", max_length=150)
    password = serializers.CharField(read_only=True, allow_null=True, help_text="Null if the account already existed.")

    class Meta(MemberSerializer.Meta):
        fields = (*MemberSerializer.Meta.fields, "password")  # type: ignore[assignment]


class MemberListSerializer(serializers.Serializer[Any]):
    members = MemberSerializer(many=True)
