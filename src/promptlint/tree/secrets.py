"""Tells files that hold credentials by their names, since such a file is often absent from a clone."""

_NAMES = frozenset(
    {".env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dev.vars"}
    | {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "credentials", "kubeconfig"}
)
_ENDINGS = (".env", ".pem", ".key", ".p12", ".pfx", ".ppk", ".tfstate", "/.kube/config", "/.docker/config.json")
_STEMS = ("secret", "secrets", "credentials", "client_secret", "service-account", "service_account")
_DATA = ("json", "yaml", "yml", "toml", "ini", "txt", "properties")
_HARMLESS = frozenset({"example", "sample", "template", "dist", "defaults", "schema", "public", "pub", "md"})
_WORDS = ("credentials", "kubeconfig", "process.env", "meta.env")  # of prose, code and the names of packages


def is_secret(path: str) -> bool:
    """Whether a file is, by its name, an environment file, a private key or a store of credentials."""
    path = "/" + path.lower()
    name = path.rpartition("/")[2]
    if not name[-1:].isalnum() or not _HARMLESS.isdisjoint(name.replace("-", ".").replace("_", ".").split(".")):
        return False
    stem, _, extension = name.lstrip(".").rpartition(".")
    return (
        name in _NAMES or name.startswith(".env.") or path.endswith(_ENDINGS) or (stem in _STEMS and extension in _DATA)
    )


def may_be_a_word(target: str) -> bool:
    """Whether a secret's name, as in `@aws-sdk/credentials` or `@process.env`, needs a file to show that it is one."""
    return target.lower().endswith(_WORDS) and not target.startswith((".", "/", "~")) and "/." not in target
