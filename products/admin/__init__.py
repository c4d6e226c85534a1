from products.admin import imports, products

__all__ = ["imports", "products"]
