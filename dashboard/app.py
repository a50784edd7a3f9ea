"""The Dash application."""

import gc
import sys

from dash import Dash

from dashboard.navigation import PAGES
from dashboard.rooms import routes as rooms
from dashboard.server import assets, http
from dashboard.server.dash_protocol import LeanDash
from dashboard.server.settings import Settings
from dashboard.shell import callbacks, drawing, share  # noqa: F401  (importing share registers its callbacks)
from dashboard.shell.layout import frame

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title>{%css%}{%assets%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def create_app(settings: Settings) -> Dash:
    """The dashboard. Dash hands its callbacks to the first app that serves, so make one a process."""
    app = LeanDash(
        __name__,
        title="Bandit Commons",
        update_title="",
        index_string=_INDEX.replace("{%assets%}", assets.head_tags(settings.path_prefix)),
        assets_folder=str(assets.folder()),
        include_assets_files=False,  # Dash would not load them as modules, nor let browsers keep them
        url_base_pathname=settings.path_prefix,
        health_endpoint="healthz",
        suppress_callback_exceptions=True,  # each page's components exist only while it is open
        on_error=http.report_problem,
        shared_storage=None,
        enable_mcp=False,
    )
    # Modules run after other scripts, and Dash must find their functions when it starts.
    app.renderer = 'addEventListener("DOMContentLoaded", () => new DashRenderer());'
    app.layout = frame(list(PAGES.values()))
    assets.register(app.server, settings.path_prefix)
    callbacks.register(PAGES)
    drawing.register(app.server, settings.path_prefix, PAGES)
    rooms.register(app.server, settings.path_prefix)
    http.guard(app, settings)
    # A slider's request gives up the interpreter lock many times, and must get it back from a proof quickly.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # or each full collection would hold up all requests while it searched the libraries
    return app
