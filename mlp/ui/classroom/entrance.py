"""The two ways in. They are plain pages, since Streamlit itself is closed until one is passed."""

from html import escape
from string import Template
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from mlp.classroom.door import TooManyGuessesError
from mlp.classroom.roster import LONGEST_NICKNAME, Student
from mlp.errors import LabError
from mlp.storage import LOCAL_OWNER
from mlp.ui import session
from mlp.ui.assets import STATIC

PASS_DAYS = 180
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'",
}


def join_link() -> str:
    return f"{session.serving.address}/join?code={session.classroom().rules.code}"


async def _join(request: Request) -> Response:
    room, code = session.room(), request.query_params.get("code", "")
    owner = session.admitted(request)
    if room is None or owner == LOCAL_OWNER or (owner and code == room.rules.code):
        return RedirectResponse("/", 303)
    if request.method != "POST":  # someone who is in may come here for a rejoin code, or to swap
        holder = room.roster.owner_of(request.cookies.get(session.COOKIE, ""))
        return _form(code, known=room.roster.students.get(holder or ""))
    typed = dict(parse_qsl((await request.body()).decode(errors="replace")))
    code, nickname = typed.get("code", ""), typed.get("nickname", "")
    try:
        admit = session.door().admit_student
        return _enter(
            request, await run_in_threadpool(admit, _address(request), code, nickname), "/"
        )
    except LabError as error:
        return _form(code, nickname, error)


def _teach(request: Request) -> Response:
    try:
        key = request.query_params.get("key", "")
        return _enter(request, session.door().admit_teacher(_address(request), key), "/class")
    except LabError as error:
        return _form(error=error)


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _enter(request: Request, token: str, page: str) -> Response:
    """By a redirect, which also takes the teacher's key out of the address bar."""
    response = RedirectResponse(page, 303, HEADERS)
    is_secure = request.url.scheme == "https"
    # Lax, since Strict would drop the cookie when a join link is followed from another site.
    response.set_cookie(
        session.COOKIE, token, PASS_DAYS * 86_400, secure=is_secure, httponly=True, samesite="lax"
    )
    return response


def _form(
    code: str = "", nickname: str = "", error: LabError | None = None, known: Student | None = None
) -> Response:
    has_ended = (room := session.room()) and room.rules.has_ended
    page = Template((STATIC / "join.html").read_text(encoding="utf-8")).substitute(
        code=escape(code[:20]),
        nickname=escape(nickname[: 2 * LONGEST_NICKNAME]),
        known=escape(f"Go on as {known.nickname}" if known else ""),
        longest=LONGEST_NICKNAME,
        problem=escape(str(error or ("This class has ended." if has_ended else ""))),
    )
    status = 429 if isinstance(error, TooManyGuessesError) else 403 if error else 200
    return HTMLResponse(page, status, HEADERS)


ROUTES = [Route("/join", _join, methods=["GET", "POST"]), Route("/teacher", _teach)]
