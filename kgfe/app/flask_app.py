"""The Flask application: its pages, cookies, errors, and its guards against other sites."""

import re
from datetime import timedelta
from importlib import import_module

from flask import Flask, Response, abort, current_app, g, make_response, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from kgfe.app import uploads
from kgfe.app.messages import in_words
from kgfe.app.pages import navigation
from kgfe.app.visitors import Visitor, Visitors
from kgfe.app.workbench import Workbench
from kgfe.errors import InputError, KgfeError

MAX_FORM_BYTES = 10_000_000
COOKIE_LIFE = timedelta(days=365)
"""Closing the browser must not cut a visitor off from their work."""
GONE = "The workbench holds no table for this browser, perhaps after a restart. Start here."
LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
"""Other sites may not read these pages, frame them or post to them."""


def create_app(visitors: Visitors) -> Flask:
    app = Flask(__name__)
    app.config.update(
        MAX_CONTENT_LENGTH=uploads.MAX_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES,
        MAX_FORM_PARTS=100_000,
    )
    app.extensions["visitors"] = visitors
    app.register_blueprint(navigation.page)
    for step in navigation.PAGES:
        app.register_blueprint(import_module(f"kgfe.app.pages.{step}_page").page)
    app.before_request(_refuse_strangers)
    app.before_request(lambda: _recognise(visitors))
    app.after_request(_with_headers)
    app.after_request(_remember)
    app.teardown_request(_release)
    app.register_error_handler(Exception, _explain)
    return app


def _refuse_strangers() -> None:
    """Refuse a foreign Host (DNS rebinding) or a foreign Origin (cross-site request forgery)."""
    host = request.headers.get("Host", "")
    if not LOCAL_HOST.fullmatch(host):
        abort(403, "The workbench answers only at 127.0.0.1 or localhost.")
    reads = request.method in ("GET", "HEAD")
    if request.headers.get("Origin", f"http://{host}" if reads else None) != f"http://{host}":
        abort(403, "This request did not come from the workbench's own pages.")


def _with_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _cookie() -> str:
    """Return the cookie's name. It holds the port, since browsers share cookies between ports."""
    return "kgfe-" + request.host.partition(":")[2]


def _recognise(visitors: Visitors) -> ResponseReturnValue | None:
    g.visitor = visitor = visitors.find(request.cookies.get(_cookie()))
    g.bench = visitor.bench if visitor else Workbench()
    is_a_step = request.blueprint in navigation.PAGES
    if visitor and is_a_step:
        visitor.lock.acquire()
        g.locked = visitor
        if stamp := request.values.get("stamp"):
            _follow(visitor, stamp)
        g.bench = visitor.bench
    # Read first, or a page could miss both the progress and the result.
    g.working = job.progress() if (job := g.bench.job) and job.running else None
    if is_a_step and request.blueprint not in navigation.OPEN and not g.bench.ready:
        if request.method == "POST":
            raise InputError(GONE)
        return redirect("/")
    return None


def _follow(visitor: Visitor, stamp: str) -> None:
    """Switch to the table that a form came from, since its tab may show an earlier one."""
    if stamp not in visitor.bench.shown:
        bench = next((each for each in visitor.earlier if stamp in each.shown), None)
        if bench is None:
            navigation.refuse_stale_form()
        visitor.turn_to(bench)


def _remember(response: Response) -> Response:
    visitor = g.get("visitor")
    if visitor and request.cookies.get(_cookie()) != visitor.token:
        response.set_cookie(_cookie(), visitor.token, COOKIE_LIFE, httponly=True, samesite="Strict")
    return response


def _release(error: BaseException | None) -> None:
    if visitor := g.pop("locked", None):
        try:
            visitor.tidy()
        finally:
            visitor.lock.release()


def _explain(error: Exception) -> ResponseReturnValue:
    """Show an error above the step that failed, whose form keeps what was typed."""
    if isinstance(error, HTTPException):
        missing = "There is no such page."
        ours = {404: missing, 405: missing, 413: uploads.too_large()}
        status = error.code or 500
        words = ours.get(status) or error.description or error.name
        return navigation.draw("problem", problem=words), status
    g.error, g.problem = error, in_words(error)
    status = 400 if isinstance(error, KgfeError) else 500
    step = request.blueprint if g.bench.ready or request.blueprint in navigation.OPEN else None
    try:
        return make_response(current_app.view_functions[f"{step or 'table'}.show"]()), status
    except Exception:  # It is the step itself that cannot be drawn.
        return navigation.draw("problem"), status
