import pytest

from config.errors import Conflict


def test_a_taken_slug_is_refused(shop, make_shop, api, member):
    api(shop), member(shop)
    with pytest.raises(Conflict):
        make_shop(shop.slug)
