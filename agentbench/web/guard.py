"""Lets only the app's owner in: it can start runs and edit checks."""

import re
import secrets
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, so that a tunnel works. A site that points its own name at this machine is still refused.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        # Browsers share cookies between ports.
        self._cookie = f"agentbench-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await (self._intercept(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        if not OWN_HOST.fullmatch(host):
            return PlainTextResponse("This app answers only as 127.0.0.1 or localhost.", 403)
        reading = request.method in ("GET", "HEAD")
        if request.headers.get("origin", f"http://{host}" if reading else None) != f"http://{host}":
            return PlainTextResponse("This app takes requests only from its own pages.", 403)
        if reading and self._is_token(request.query_params.get("token")):
            # The token leaves the address bar. Only one slash may lead, or the rest would name a host.
            query = request.url.remove_query_params("token").query
            response = RedirectResponse(f"/{quote(request.scope['path'].lstrip('/'))}{'?' * bool(query)}{query}", 303)
            response.set_cookie(self._cookie, self._token, httponly=True, samesite="lax")
            return response
        if not self._is_token(request.cookies.get(self._cookie)):
            return PlainTextResponse("Open the address that `agentbench serve` printed, with its token.", 403)
        return None

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())
