"""Every cap, named once. Each is set above real use; docs/limits.md lists them for users."""

MB = 1024 * 1024

# Requests
BODY_BYTES = 20 * MB  # a full batch of ordinary products fits
JSON_DEPTH = 100  # stays clear of Python's recursion limit
SETTINGS_CACHE_SECONDS = 1.5  # shops, keys and profiles must show a change within 2 s
WAIT_SECONDS = 60  # how long a write waits for an import to finish, or to become searchable
CLIENT_REQUESTS_PER_MINUTE = 1200  # a fast typist searching at every keystroke makes about 400
SHOP_REQUESTS_PER_MINUTE = 120_000  # about what one server can answer
LOGIN_ATTEMPTS = 10
LOGIN_LOCKOUT_MINUTES = 15

# Shopper searches
QUERY_CHARACTERS = 500  # a pasted product title is under 300
QUERY_WORDS = 64
RANKED_WORDS = 32  # the default ranking reads no further: these already single out a product
PAGE_SIZE = 250
FILTER_VALUES = 200  # over all of a search's filters
FACETS = 30
FACET_VALUES = 1000
CURSOR_CHARACTERS = 8000
RESULT_WINDOW = 10_000  # offset + size; cursors go deeper
BATCH_SEARCHES = 50  # in one InstantSearch request

# Query DSL
DSL_BODY_BYTES = 1 * MB
DSL_DEPTH = 30
DSL_CLAUSES = 1024  # Lucene's own default
DSL_TERMS = 65_536  # values in one `terms` or `ids`
DSL_RATED_REQUESTS = 1000  # in one `_rank_eval`
DSL_TEXT_CHARACTERS = 10_000  # in one text to analyse or one term
DSL_SORT_KEYS = 10
DSL_EXPLAINED_CLAUSES = 50_000  # hits x clauses in one explained search
DSL_BUCKETS = 65_000
FUZZY_EXPANSIONS = 50
OPEN_PITS = 300  # per shop
PIT_KEEP_ALIVE_SECONDS = 3600

# Products
BATCH_PRODUCTS = 10_000  # in one write through the API
SKU_CHARACTERS = 255
NAME_CHARACTERS = 1000
LABEL_CHARACTERS = 500  # a brand, category path, tag, attribute name or value
DESCRIPTION_CHARACTERS = 100_000
URL_CHARACTERS = 2048
VARIANTS = 2048  # Shopify's own ceiling
LIST_ITEMS = 250  # categories, tags, images, attributes, or values of one attribute
METADATA_BYTES = 16 * 1024  # returned in every hit
METADATA_DEPTH = 10
PRICE = 10**11  # with four decimals, a double still holds it exactly
QUANTITY = 2**31 - 1

# Imports
IMPORT_FILES = 10
IMPORT_FILE_BYTES = 4096 * MB
IMPORT_UNPACKED_BYTES = 1024 * MB  # a workbook is read whole
IMPORT_ROWS = 5_000_000
IMPORT_COLUMNS = 1000
IMPORT_CELL_CHARACTERS = 1_000_000  # HTML shrinks when it becomes text
IMPORT_REPORTED_ERRORS = 10_000
REPLACE_UNCONFIRMED_SHARE = 0.2

# Merchandising and analytics
SYNONYM_SETS = 20_000
SYNONYM_TERMS = 50
RULES = 5000
RULE_PRODUCTS = 200
JUDGED_QUERIES = 50_000
JUDGEMENTS = 500_000  # grades per shop
MAX_GRADE = 10  # a hit's gain is 2 to this power
RELEVANCE_FILE_BYTES = 20 * MB  # a list of judgements or synonyms
SYNONYM_CHARACTERS = 200  # in one term
PREVIEW_QUERIES = 100  # judged queries that a page evaluates while the user waits
TUNING_QUERIES = 2000
EVENTS_PER_REQUEST = 1000
EVENT_RETENTION_DAYS = 90
ORIGINS = 100

# The embedded index
SEGMENT_DOCUMENTS = 131_072  # bounds the memory that one build or merge takes
SEGMENT_BYTES = 192 * MB  # of stored products
SNAPSHOT_SECONDS = 300  # how long a cursor keeps its snapshot
SNAPSHOT_BYTES = 512 * MB  # per shop, for files that only old snapshots use
INLINE_REBUILD_PRODUCTS = 5000  # a search waits for a lost index of this size; a larger one answers 503
OPEN_SHOPS = 128  # per process
FILTER_CACHE_ENTRIES = 64  # per segment; an entry takes one bit a product
