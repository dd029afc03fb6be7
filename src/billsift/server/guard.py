"""What every request passes first: its Host, Origin, token and size. Every response gets the security headers."""

import hashlib
import hmac
import ipaddress
import re
import socket

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from billsift.server.settings import ServerSettings, is_loopback

COOKIE = "billsift_session"
UPLOAD_PATHS = ("/extract", "/api/documents")
_FORM_OVERHEAD = 16_384
# Parsed JSON can take 25 times its size, so only a table of line items may be large.
_MAX_JSON_BYTES = 250_000
_MAX_LINE_ITEMS_BYTES = 5_000_000
# The page's own files, which hold no data, and signing in.
_PUBLIC = re.compile(r"/|/docs|/openapi\.json|/api/session|/static/.*")
_HOST = re.compile(r"(?:\[(?P<bracketed>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def same_secret(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def session_key(token: str) -> str:
    """What the cookie holds in place of the token."""
    return hmac.new(token.encode(), b"session", hashlib.sha256).hexdigest()


def too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"this is larger than the limit of {limit / 10**6:g} MB")


class Guard:
    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app, self._settings = app, settings
        self._names = {name.lower() for name in settings.allowed_hosts}
        self._exposed = not is_loopback(settings.host)
        if self._exposed:
            self._names |= {settings.host.lower(), socket.gethostname().lower()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        uploading = scope["path"] in UPLOAD_PATHS
        json_limit = _MAX_LINE_ITEMS_BYTES if scope["path"].endswith("/line-items") else _MAX_JSON_BYTES
        limit = self._settings.max_bytes if uploading else json_limit
        allowance = limit + (_FORM_OVERHEAD if uploading else 0)

        async def receive_within_limit() -> Message:
            nonlocal allowance
            message = await receive()
            allowance -= len(message.get("body", b""))
            if allowance < 0:
                raise too_large(limit)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache" if _PUBLIC.fullmatch(scope["path"]) else "no-store")
            await send(message)

        request = Request(scope)
        declared = int(request.headers.get("content-length", 0))
        refusal = self._refusal(request) or (too_large(limit) if declared > allowance else None)
        app = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers) if refusal else self._app
        await app(scope, receive_within_limit, send_with_headers)

    def _refusal(self, request: Request) -> HTTPException | None:
        host = request.headers.get("host", "").lower()
        if not self._answers_to(host):
            return HTTPException(400, "this server does not answer to that host name: name it with --allow-host")
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return HTTPException(403, "requests from other sites are refused")
        if _PUBLIC.fullmatch(request.scope["path"]):
            return None
        # Browsers send no Origin for an image or a link.
        if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return HTTPException(403, "requests from other sites are refused")
        if not self._signed_in(request):
            return HTTPException(401, "this server needs its token", {"WWW-Authenticate": "Bearer"})
        return None

    def _answers_to(self, host: str) -> bool:
        """Only a name can be pointed at this machine by another site, so an exposed server takes any address."""
        match = _HOST.fullmatch(host)
        name = match["bracketed"] or match["name"] if match else ""
        if is_loopback(name) or name in self._names:
            return True
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return False
        return self._exposed

    def _signed_in(self, request: Request) -> bool:
        token = self._settings.token
        if not token:
            return True
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        by_header = scheme.lower() == "bearer" and same_secret(given, token)
        return by_header or same_secret(request.cookies.get(COOKIE, ""), session_key(token))
