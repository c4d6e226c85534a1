from django.dispatch import Signal

# Sent with `shop=` once its rows are gone, for whatever it kept outside the database. The shop still has its pk.
shop_deleted = Signal()
