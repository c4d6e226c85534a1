"""POST events: what a shopper did with a search's results."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from config import limits
from config.errors import Refusal, TooLarge
from search.analytics.ids import QUERY_ID_PATTERN
from search.analytics.models import Event
from search.analytics.recording import ShopperEvent, record_events
from tenants.views import ShopAPIView


class EventSerializer(serializers.Serializer[Any]):
    type = serializers.ChoiceField(Event.Type.values, error_messages={"invalid_choice": "Use click or conversion."})
    query_id = serializers.RegexField(
        QUERY_ID_PATTERN,
        help_text="From the search that showed the product.",
        error_messages={"invalid": "Copy the query_id of the search's answer, which is 32 hexadecimal digits."},
    )
    sku = serializers.CharField(max_length=limits.SKU_CHARACTERS)
    position = serializers.IntegerField(
        min_value=1, max_value=limits.QUANTITY, required=False, allow_null=True, help_text="The first hit is 1."
    )


class EventsAcceptedSerializer(serializers.Serializer[Any]):
    accepted = serializers.IntegerField()


class EventsView(ShopAPIView):
    admits_search_key = True

    @extend_schema(
        operation_id="send_events",
        summary="Report clicks and purchases",
        description=f"Takes one event or a list of up to {limits.EVENTS_PER_REQUEST}. A repeated event counts once.",
        tags=["Analytics"],
        request=PolymorphicProxySerializer("Events", [EventSerializer, EventSerializer(many=True)], None, many=False),
        responses={status.HTTP_202_ACCEPTED: OpenApiResponse(EventsAcceptedSerializer, "The events are stored.")},
    )
    def post(self, request: Request, slug: str) -> Response:
        body: Any = request.data
        many = isinstance(body, list)
        if not many and not isinstance(body, dict):
            raise Refusal("Send one event as a JSON object, or several as a list.", "body")
        if many and len(body) > limits.EVENTS_PER_REQUEST:
            raise TooLarge(f"A request takes at most {limits.EVENTS_PER_REQUEST} events. Send them in parts.", "body")
        serializer = EventSerializer(data=body, many=many)
        serializer.is_valid(raise_exception=True)
        events = serializer.validated_data if many else [serializer.validated_data]
        record_events(self.shop, [ShopperEvent(**event) for event in events])
        return Response({"accepted": len(events)}, status.HTTP_202_ACCEPTED)
