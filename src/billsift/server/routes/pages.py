"""The two HTML pages, what they are told of the product, and signing in."""

import json
from pathlib import Path
from typing import get_args

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse

from billsift.export.formats import FILE_FORMATS
from billsift.fields import FIELDS, Section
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


@router.get("/static/js/definitions.js", include_in_schema=False)
async def definitions() -> Response:
    """The fields and export formats, as a module for the page, which so repeats none of them."""
    sections: dict[str, dict[str, str]] = {section: {} for section in get_args(Section)}
    sections["Invoice"]["document_type"] = "Type"
    for field in sorted(FIELDS.values(), key=lambda field: field.row):
        sections[field.section][field.name] = field.label
    constants = {"FIELD_GROUPS": sections, "FORMATS": {name: format.label for name, format in FILE_FORMATS.items()}}
    module = "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in constants.items())
    return Response(module, media_type="text/javascript")


@router.post("/api/session", tags=["Access"])
async def sign_in(sent: SignIn, request: Request, response: Response, service: Running) -> dict[str, str]:
    """Trade the token for a cookie, as the page does. Programs send `Authorization: Bearer TOKEN` instead."""
    if token := service.settings.token:
        if not same_secret(sent.token.strip(), token):
            raise HTTPException(401, "that is not this server's token")
        secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(COOKIE, session_key(token), httponly=True, samesite="strict", secure=secure)
    return {}
