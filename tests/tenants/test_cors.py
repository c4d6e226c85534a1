import pytest

LISTED, UNLISTED = "https://shop.example", "https://elsewhere.example"
ALLOW = "Access-Control-Allow-Origin"


@pytest.fixture
def secret(make_shop, api):
    make_shop("other", origins=[UNLISTED])
    return api(make_shop("may", origins=[LISTED]), "search").secret


@pytest.mark.parametrize(("origin", "allowed"), [(LISTED, LISTED), (UNLISTED, None)])
def test_only_a_shops_own_sites_may_read_its_answers(client, secret, origin, allowed):
    path, headers = "/api/v1/shops/may/search", {"Origin": origin}
    answers = [
        client.options(path, headers=headers | {"Access-Control-Request-Method": "GET"}),
        client.get(path, headers=headers | {"Authorization": f"Bearer {secret}"}),
        client.get(path, headers=headers),
        client.post(
            f"/1/indexes/*/queries?x-algolia-api-key={secret}",
            {"requests": [{"indexName": "may"}]},
            "application/json",
            headers=headers,
        ),
    ]
    assert [answer.status_code for answer in answers] == [204, 200, 401, 200]
    assert [answer.get(ALLOW) for answer in answers] == [allowed] * 4
    assert not any("Access-Control-Allow-Credentials" in answer for answer in answers)


def test_an_instantsearch_preflight_needs_no_key(client):
    answer = client.options("/1/indexes/*/queries", headers={"Origin": LISTED, "Access-Control-Request-Method": "POST"})
    assert answer[ALLOW] == LISTED
    assert "x-algolia-api-key" in answer["Access-Control-Allow-Headers"]


@pytest.mark.parametrize("path", ["/s/may/", "/es/may/_count", "/admin/login/"])
def test_other_paths_are_never_shared(client, secret, path):
    assert ALLOW not in client.get(path, headers={"Origin": LISTED})
