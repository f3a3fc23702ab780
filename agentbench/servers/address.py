"""Where a server is, and the secrets that belong to it alone."""

import base64
import ipaddress
import json
import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from agentbench.errors import UsageError
from agentbench.records.subject import Target

OLLAMA_PORT = 11434
THIS_MACHINE = "this machine"
UNMISTAKABLE = 12
"""Characters from which a secret is no ordinary word, as the stand-in keys `ollama` and `EMPTY` are."""


@dataclass
class Address:
    url: str
    """Without credentials, query or a closing `/v1`. It is safe to store and to show."""
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    query: str = field(default="", repr=False)
    secrets: list[str] = field(default_factory=list, repr=False)
    trusted: bool = True
    """False where only a run's folder named this server, which may then be given no key."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        text = text.strip()
        try:
            parts = urlsplit(text if "://" in text else f"http://{text}")
            host = parts.netloc.rpartition("@")[2]
            if parts.scheme not in ("http", "https") or parts.port == 0 or not re.fullmatch(r"[\w.:\[\]%-]+", host):
                raise ValueError
            # A password with a bare /, ? or # in it would be taken for the host and the path.
            if "@" in parts.path + parts.query + parts.fragment:
                raise ValueError
        except ValueError:
            shown = "That" if re.search("[@?#]", text) else f"`{text}`"
            escaping = ", with any /, ?, # or @ in a password or key percent-encoded" * ("@" in text)
            raise UsageError(
                f"{shown} is not a server's URL. Write it like http://localhost:11434{escaping}."
            ) from None
        path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/v1")
        address = cls(f"{parts.scheme}://{host}{path}", query=parts.query)
        values = [value for _, value in parse_qsl(parts.query)] + re.findall("=([^&]+)", parts.query)
        address.secrets = [value for value in (parts.query, *values) if len(value) > 3]
        if parts.username or parts.password:
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            token = base64.b64encode(f"{user}:{password}".encode()).decode()
            address.headers["Authorization"] = f"Basic {token}"
            address.secrets += [password or user, token]
        return address

    @classmethod
    def of(cls, target: Target, given_url: str | None = None) -> "Address":
        """With the key from this process's own environment. `given_url` may still hold its credentials."""
        address = cls.parse(given_url or target.url)
        if target.vendor and (moved := os.environ.get(f"{target.vendor.upper()}_BASE_URL")):
            address = whole if (whole := cls.parse(moved)).url == address.url else address
        if target.key_variable:
            address.use_key(target.key_variable)
        return address

    def use_key(self, variable: str) -> bool:
        key = os.environ.get(variable, "").strip()
        if not (key and self.trusted):
            return False
        if not (key.isascii() and key.isprintable()):
            raise UsageError(f"{variable} holds characters that no key has. Set it again.")
        self.headers["Authorization"] = f"Bearer {key}"
        self.secrets.append(key)
        return True

    def redact(self, text: str) -> str:
        """Servers quote a refused key back, so every error goes through this."""
        text = self.scrub(text)
        for secret in self.secrets:
            text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "[hidden]", text)
        return text

    def scrub(self, text: str) -> str:
        """For replies, where hiding an ordinary word would change what the model said."""
        for secret in self.secrets:
            if len(secret) >= UNMISTAKABLE:
                for spelling in (secret, quote(secret, safe="", errors="replace"), json.dumps(secret)[1:-1]):
                    text = text.replace(spelling, "[hidden]")
        return text

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def port(self) -> int:
        return urlsplit(self.url).port or (443 if self.url.startswith("https") else 80)

    @property
    def machine(self) -> str:
        """The box that a server is on, where no targets file names one."""
        return THIS_MACHINE if self.loopback else self.host

    @property
    def loopback(self) -> bool:
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host == "localhost"
        return address.is_loopback or address.is_unspecified


def ollama_url(setting: str) -> str:
    """The URL that Ollama's own client makes of OLLAMA_HOST."""
    scheme, explicit, rest = setting.strip().strip("\"'").strip().rpartition("://")
    if rest == "ollama.com" and not explicit:
        scheme = "https"
    port = {"http": 80, "https": 443}.get(scheme, OLLAMA_PORT)
    place, slash, path = rest.partition("/")
    login, at, host = place.rpartition("@")
    if match := re.fullmatch(r"\[(.*)\]:(.*)|([^:]*):([^:]*)", host):
        host, given = match[1] or match[3] or "", match[2] or match[4] or ""
        port = int(given) if given.isdecimal() and 0 < int(given) < 65536 else port
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host.strip("[]"), host.strip("[]"))
    return f"{scheme or 'http'}://{login}{at}{f'[{host}]' if ':' in host else host}:{port}{slash}{path}"
