"""The two HTML pages, and signing in."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse

from billsift.server.bodies import SignIn
from billsift.server.guard import COOKIE, same_secret, session_key
from billsift.server.service import Running

STATIC = Path(__file__).parent.parent / "static"
router = APIRouter()


@router.get("/", include_in_schema=False)
async def review_page() -> Response:
    return FileResponse(STATIC / "index.html")


@router.get("/docs", include_in_schema=False)
async def api_page() -> Response:
    return FileResponse(STATIC / "docs.html")


@router.post("/api/session", tags=["Access"])
async def sign_in(sent: SignIn, request: Request, response: Response, service: Running) -> dict[str, str]:
    """Trade the token for a cookie, as the page does. Programs send `Authorization: Bearer TOKEN` instead."""
    if token := service.settings.token:
        if not same_secret(sent.token.strip(), token):
            raise HTTPException(401, "that is not this server's token")
        secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(COOKIE, session_key(token), httponly=True, samesite="strict", secure=secure)
    return {}
