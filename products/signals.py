"""How the catalogue reaches the index without importing it. Each is sent with `shop=`."""

from django.dispatch import Signal

# A write has committed, and its rows are in the outbox.
changed = Signal()

# Returns once searches see every committed write. The sender must not hold the catalogue lock.
flush = Signal()

# Asks, with `text=` and `limit=`, for the ids of the products that have all those words, inactive ones too.
find = Signal()
