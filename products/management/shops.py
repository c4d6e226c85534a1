from config.errors import NotFound
from tenants.access import shop_by_slug
from tenants.models import Shop


def named_shop(slug: str) -> Shop:
    if shop := shop_by_slug(slug):
        return shop
    raise NotFound(f"There is no shop '{slug}'. Check the slug, or make it with create_shop.", "slug")
