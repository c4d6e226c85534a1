from django.apps import apps

from config import limits
from search.analytics import expiry
from search.analytics.recording import record_event
from search.analytics.reports import Figures, Reports
from search.analytics.tallying import tally_events
from tenants.scope import across_shops


def test_every_table_keeps_what_the_longest_report_shows_and_no_more(shop, searched, monkeypatch):
    monkeypatch.setattr(expiry, "_ROWS", 2)
    days = limits.EVENT_RETENTION_DAYS
    for days_ago in range(days - 1, days + 5):
        record_event(shop, "click", searched(shop, f"{days_ago} days ago", days_ago=days_ago), "A", 1)
    tally_events()

    expiry.expire()

    with across_shops():
        assert [model.objects.count() for model in apps.get_app_config("analytics").get_models()] == [1, 1, 1, 1]
    assert Reports(shop, days).top_queries() == {f"{days - 1} days ago": Figures(searches=1, clicked=1)}
