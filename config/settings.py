"""Settings, read from the environment. docs/configuration.md describes each variable."""

import secrets
import sys
from datetime import timedelta
from pathlib import Path

import environ
from filelock import FileLock

from config import limits

env = environ.Env()

# A wheel carries these folders inside this package; a checkout has them at its root.
_PACKAGE = Path(__file__).resolve().parent
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = Path(env.str("SHELFRANK_DATA_DIR", "data")).resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
REDIS_URL = env.str("REDIS_URL", "")
OPENSEARCH_URL = env.str("OPENSEARCH_URL", "")


def _generated_secret_key() -> str:
    path = DATA_DIR / "secret_key"
    if not path.exists():
        with FileLock(DATA_DIR / "secret_key.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text()


def _whole_number(name: str, default: int) -> int:
    text = env.str(name, "") or str(default)
    if text != "off" and not text.isdecimal():
        raise SystemExit(f"Error: set {name} to a whole number or to 'off', not {text!r}.")
    return 0 if text == "off" else int(text)


SECRET_KEY = env.str("SHELFRANK_SECRET_KEY", "") or _generated_secret_key()
DEBUG = env.bool("SHELFRANK_DEBUG", False)
ALLOWED_HOSTS = env.list("SHELFRANK_ALLOWED_HOSTS", default=["127.0.0.1", "localhost", "[::1]"])
PROXY_COUNT = _whole_number("SHELFRANK_PROXIES", 0)
RATE_LIMIT = _whole_number("SHELFRANK_RATE_LIMIT", limits.CLIENT_REQUESTS_PER_MINUTE)

if env.bool("SHELFRANK_HTTPS", False):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin.apps.SimpleAdminConfig",  # config.urls loads the admin's pages, so that commands need not
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "tenants",
    "products",
    "search",
    "search.relevance",
    "search.analytics",
    "operations",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "operations.gateway.Gateway",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "operations.navigation.RememberShop",
]

ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

DATABASES = {"default": env.db_url_config(env.str("DATABASE_URL", "") or f"sqlite:///{DATA_DIR}/shelfrank.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = None
DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": limits.WAIT_SECONDS,
        # Some builds zero every freed page, which would write an import's staged rows twice.
        "init_command": "PRAGMA secure_delete=FAST; PRAGMA page_size=16384; "
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.BODY_BYTES

CELERY_BROKER_URL = REDIS_URL or "filesystem://localhost"
CELERY_BROKER_TRANSPORT = None if REDIS_URL else "config.spool:Transport"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 0.5, "socket_timeout": 2, "socket_keepalive": True, "max_retries": 0}
    if REDIS_URL
    else {"folder": str(DATA_DIR / "queue")}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_POOL = "threads"
# No limit: a threaded worker that reaches one stalls for seconds before it takes the next message.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("vi", "Tiếng Việt")]
LOCALE_PATHS = [ASSETS_DIR / "locale" / "storefront", ASSETS_DIR / "locale" / "admin"]
TIME_ZONE = "UTC"
NUMBER_GROUPING = 3  # Django's Vietnamese formats leave it out

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "tenants.login.EmailBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
# By account and address together, so that a stranger cannot lock a member out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "tenants.clients.client_address"
AXES_USERNAME_CALLABLE = "tenants.login.attempted_account"
AXES_LOCKOUT_CALLABLE = "operations.failures.locked_out"
AXES_ENABLE_ADMIN = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_FAILURE_LIMIT = limits.LOGIN_ATTEMPTS
AXES_COOLOFF_TIME = timedelta(minutes=limits.LOGIN_LOCKOUT_MINUTES)

_TEAL = ("f0fdfa", "ccfbf1", "99f6e4", "5eead4", "2dd4bf", "0d9488", "0f766e", "115e59", "134e4a", "103f3c", "042f2e")
UNFOLD = {
    "SITE_TITLE": "Shelfrank",
    "SITE_HEADER": "operations.navigation.header",
    "SITE_SUBHEADER": "Shelfrank",
    "SITE_SYMBOL": "manage_search",
    "SITE_URL": "operations.navigation.storefront_url",
    "SITE_DROPDOWN": "operations.navigation.shop_switcher",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": f"{STATIC_URL}operations/icon.svg"}],
    "DASHBOARD_CALLBACK": "search.overview.page.add_shops",
    "SHOW_LANGUAGES": True,
    "SIDEBAR": {"navigation": "operations.navigation.sidebar"},
    "LOGIN": {"form": "tenants.forms.SignInForm"},
    "COLORS": {
        "primary": {str(shade): f"#{rgb}" for shade, rgb in zip((50, *range(100, 1000, 100), 950), _TEAL, strict=True)}
    },
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["config.api.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["config.api.JSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "config.api.AlwaysJSON",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "config.api.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Shelfrank",
    "DESCRIPTION": "Product search for many shops. Send a key as `Authorization: Bearer KEY`.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "TAGS": [{"name": "Search"}, {"name": "Products"}],  # these come first on the page
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": r"/api/v1(/shops/\{slug\}(?=/))?",
    "PREPROCESSING_HOOKS": ["config.schema.only_the_rest_api"],
    "POSTPROCESSING_HOOKS": ["config.schema.describe_every_operation"],
}

ACCESS_LOG = env.bool("SHELFRANK_ACCESS_LOG", False)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": f"config.logs.{'Text' if sys.stderr.isatty() else 'JSON'}Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        **{name: {"level": "INFO"} for name in ("shelfrank", "operations", "products", "search", "tenants")},
    },
}
