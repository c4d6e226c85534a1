"""Forgets searches, events and their tallies once they are older than the longest report."""

from datetime import UTC, datetime, time, timedelta

from config import limits
from search.analytics.ids import query_id_at
from search.analytics.models import Event, QueryTally, Search, TrafficTally
from tenants.scope import across_shops

_ROWS = 5000  # in one transaction, so that other writers never wait long


def expire() -> None:
    first_day = datetime.now(UTC).date() - timedelta(limits.EVENT_RETENTION_DAYS - 1)
    first_id = query_id_at(datetime.combine(first_day, time(), UTC).timestamp())
    with across_shops():
        for expired in (
            Event.objects.filter(query_id__lt=first_id),
            Search.objects.filter(pk__lt=first_id),
            QueryTally.objects.filter(day__lt=first_day),
            TrafficTally.objects.filter(day__lt=first_day),
        ):
            while expired.exists():
                expired.model.objects.filter(pk__in=expired.values("pk")[:_ROWS]).delete()
