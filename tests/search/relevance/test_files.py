"""Lists of synonyms and judgements: read as people save them, and written so that they read back the same."""

import pytest

from config import limits
from config.errors import Refusal, TooLarge
from search.ranking.config import SynonymSet
from search.relevance.judgement_files import as_csv, as_json_lines, read_judgements
from search.relevance.judgements import add_judgements, stored_judgements
from search.relevance.live import live_config
from search.relevance.solr import read_synonyms, write_synonyms
from search.relevance.synonyms import add_synonyms, checked_synonym
from tenants.models import Shop

SHOP = Shop(language="vi")
GRADES = {"áo thun": {"007": 3, "B": 0}}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_solr_lines(saved, encoding):
    text = '# furniture\r\n\r\n"quần jean"," quần bò",\r\nTV, tv\r\nipod, i pod => mp3\r\n1\\,5 l, a\\=>b\r\n'
    assert read_synonyms(SHOP, saved(text.encode(encoding))) == [
        SynonymSet(("quần jean", "quần bò")),
        SynonymSet(("ipod", "mp3"), one_way=True),
        SynonymSet(("i pod", "mp3"), one_way=True),
        SynonymSet(("1,5 l", "a=>b")),
    ]


def test_exported_synonyms_read_back(saved):
    synonyms = [SynonymSet(("#1", "a,b", "c\\d", "e=>f")), SynonymSet(("c#", "dừa", "dưa"), one_way=True)]
    assert read_synonyms(SHOP, saved(write_synonyms(map(checked_synonym, synonyms)))) == synonyms


@pytest.mark.parametrize("line", ["sofa; couch", "sofa =>", "a => b => c", "sofa, ??"])
def test_a_bad_solr_line_is_named(saved, line):
    with pytest.raises(Refusal, match="Line 2: "):
        read_synonyms(SHOP, saved(f"tv, television\n{line}\n"))


def test_importing_synonyms_twice_adds_them_once(shop):
    assert add_synonyms(shop, [SynonymSet(("sofa", "couch"))]) == 1
    assert add_synonyms(shop, [SynonymSet(("Couch", "sofa")), SynonymSet(("sofa", "couch"), True)]) == 1
    add_synonyms(shop, [SynonymSet(("a", "b"))], replace=True)
    assert live_config(shop).synonyms == (SynonymSet(("a", "b")),)


@pytest.mark.parametrize(
    "content",
    [
        '{"query": "Áo  thun", "ratings": {"007": 3, "B": 0}, "misspelt": false}\n',
        '[{"query": "áo thun", "sku": "007", "grade": 3.0}, {"query": "áo thun", "sku": "B", "grade": 0}]',
        "query,sku,grade\náo thun,007,3\náo thun,B,0\n",
        'Grades for May\r\n\r\nRating;Query;SKU\r\n3,0;áo thun;="007"\r\n0;ÁO THUN;B\r\n'.encode("cp1258"),
    ],
)
def test_judgement_layouts(saved, content):
    assert read_judgements(SHOP, saved(content)) == GRADES


@pytest.mark.parametrize("write", [as_csv, as_json_lines])
def test_exported_judgements_read_back(saved, write):
    judgements = {**GRADES, "=1+1": {"-A": 1, "'B": 2}, 'a "b", c': {"1,5": 1}}
    assert read_judgements(SHOP, saved(write(judgements))) == judgements


def test_a_csv_export_holds_no_formula():
    assert as_csv({"=1+1": {"@A": 1}}).splitlines()[1] == b"'=1+1,'@A,1"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("query,sku,grade\nmug,A,good\n", "Line 2: The grade of A must be a whole number"),
        ("query,sku,grade\nmug,A,\n", "Line 2: The grade of A"),
        ("query,sku,grade\nmug,A,1.5\n", "Line 2: The grade of A"),
        ("query,sku,grade\n,A,1\n", "Line 2: The query is empty"),
        ("query,sku,grade\n", "no judgements"),
        ("words,code\nmug,A\n", "columns named query, sku and grade"),
        ('{"query": "mug", "ratings": {"A": 1}}\n{"query": "cup", "ratings": {"A": 11}}\n', "Line 2: The grade"),
        ('{"query": "mug", "ratings": {"A\\u0000": 1}}\n', "not text"),
        ('{"query": "mug", "ratings": ["A"]}\n', "objects such as"),
    ],
)
def test_a_bad_judgement_file_says_what_to_fix(saved, content, message):
    with pytest.raises(Refusal, match=message):
        read_judgements(SHOP, saved(content))


def test_an_oversized_file_is_refused(saved, monkeypatch):
    monkeypatch.setattr(limits, "RELEVANCE_FILE_BYTES", 5)
    with pytest.raises(TooLarge):
        read_synonyms(SHOP, saved("sofa, couch"))


def test_judgements_past_the_limit_leave_the_list_as_it_was(shop, monkeypatch):
    monkeypatch.setattr(limits, "JUDGED_QUERIES", 1)
    add_judgements(shop, GRADES)
    with pytest.raises(Refusal, match="limit"):
        add_judgements(shop, {"a": {"A": 1}, "b": {"A": 1}}, replace=True)
    assert stored_judgements(shop) == GRADES
