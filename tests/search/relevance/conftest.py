import pytest

from tests.support.merchandising import HOME


@pytest.fixture
def home(other_shop, stock):
    stock(other_shop, HOME)
    return other_shop
