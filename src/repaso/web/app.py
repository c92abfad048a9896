"""The addresses, and the way from a request to its page or action."""

import secrets
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from repaso.language import t, translated
from repaso.proposals.workspace import Workspace
from repaso.reports.queue import changes_waiting
from repaso.reports.troubles import TROUBLES, explained
from repaso.web import actions
from repaso.web.actions import Action, Notice
from repaso.web.guard import Guard
from repaso.web.pages import conversation, health, log, memory, note, review
from repaso.web.rendering import Renderer

OpenWorkspace = Callable[[], AbstractContextManager[Workspace]]
Page = Callable[[Workspace, Mapping[str, str]], dict[str, Any]]
Endpoint = Callable[[Request], Awaitable[Response] | Response]

# Each has the template of its own name.
PAGES: dict[str, Page] = {
    "/": review.review,
    "/log": log.log,
    "/log/cycle": log.cycle,
    "/memory": memory.memory,
    "/memory/search": memory.search,
    "/memory/note": note.note,
    "/conversation": conversation.conversation,
    "/health": health.health,
}
ACTIONS: dict[str, Action] = {
    "/approve": actions.approve,
    "/reject": actions.reject,
    "/undo": actions.undo,
    "/pin": actions.pin,
    "/bring-back": actions.bring_back,
}


def make_app(open_workspace: OpenWorkspace, guard: Guard) -> Starlette:
    site = _Site(open_workspace, Renderer(guard.token))
    routes = [
        *(Route(path, site.showing(page)) for path, page in PAGES.items()),
        *(Route(path, site.doing(action), methods=["POST"]) for path, action in ACTIONS.items()),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    guarded = [Middleware(BaseHTTPMiddleware, dispatch=guard)]
    return Starlette(routes=routes, middleware=guarded, exception_handlers={404: site.missing})


class _Site:
    """Each request opens the workspace anew, as a command does, and so holds no lock while the person reads."""

    def __init__(self, open_workspace: OpenWorkspace, renderer: Renderer) -> None:
        self._open, self._renderer = open_workspace, renderer
        self._notices: dict[str, Notice] = {}  # Each waits for the page that its action leads to.

    def showing(self, page: Page) -> Endpoint:
        def endpoint(request: Request) -> Response:
            query = dict(request.query_params)
            notice = self._notices.pop(query.pop("notice", ""), None)
            frame: dict[str, Any] = {"notice": notice, "here": (request.url.path, query)}
            try:
                with self._open() as ws:
                    frame |= {"waiting": changes_waiting(ws), "clock": ws.clock}
                    return HTMLResponse(self._renderer.render(page.__name__, frame | page(ws, query)))
            except HTTPException as error:
                return self.missing(request, error, notice)
            except TROUBLES as error:
                return self._trouble(t("This page cannot be shown"), translated(explained(error)), 500, notice)

        return endpoint

    def doing(self, action: Action) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            fields = parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
            # A browser sends every line end as CRLF.
            form = {name: value.replace("\r\n", "\n") for name, value in fields}
            notice = await run_in_threadpool(self._carry_out, action, form)
            self._notices[key := secrets.token_hex(4)] = notice
            path, _, query = form.get("back", "").partition("?")
            path, values = notice.leads_to or (path if path in PAGES else "/", dict(parse_qsl(query)))
            return RedirectResponse(self._renderer.url(path, **values | {"notice": key}), 303)

        return endpoint

    def _carry_out(self, action: Action, form: Mapping[str, str]) -> Notice:
        try:
            with self._open() as ws:
                return action(ws, form)
        except TROUBLES as error:
            return Notice(translated(explained(error)), failed=True, form=form)

    def missing(self, request: Request, error: Exception, notice: Notice | None = None) -> Response:
        text = t("It may have been moved, archived or forgotten.")
        return self._trouble(t("There is nothing here"), text, 404, notice)

    def _trouble(self, title: str, text: str, status: int, notice: Notice | None) -> Response:
        """What came of an action is told even where the page that it leads to has gone."""
        return HTMLResponse(self._renderer.render("trouble", {"title": title, "text": text, "notice": notice}), status)
