"""What `serve --demo` adds: the demo shops, and a way into each."""

from django.contrib.auth.models import User

from demo.shops import install
from tenants.models import ApiKey, Membership
from tenants.scope import shop_scope
from tenants.shops import new_password, set_member

EMAIL = "demo@example.com"
KEY_NAME = "Demo"


def install_demo(url: str) -> None:
    print("Preparing the demo shops...", flush=True)
    for shop in install():
        set_member(shop, EMAIL, Membership.Role.OWNER)
        print(f"\n  {shop.name}\n    Storefront  {url}/s/{shop.slug}/")
        with shop_scope(shop):
            if not ApiKey.objects.filter(name=KEY_NAME).exists():
                print(f"    Admin key   {ApiKey.issue(shop, ApiKey.Kind.ADMIN, KEY_NAME)[1]}  (shown once)")
    # Only a hash is kept, so each start makes a new password.
    user, password = User.objects.get(username=EMAIL), new_password()
    user.set_password(password)
    user.save()
    print(f"\n  Admin         {url}/admin/\n    Email       {EMAIL}\n    Password    {password}")
    print(f"\n  API reference {url}/api/docs\n", flush=True)
