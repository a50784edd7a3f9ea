"""The dashboard on this machine."""

from typing import Annotated

from typer import Option

from core.errors import InputError

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def serve(
    host: Annotated[
        str, Option(help="0.0.0.0 lets others on your network in, under the hosted limits.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8050,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
) -> None:
    """Serve the dashboard."""
    import logging
    import socket
    import threading
    import webbrowser

    import waitress

    from dashboard.app import create_app
    from dashboard.server.settings import read_settings

    settings = read_settings(hosted=host not in _LOOPBACK)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(
            "", f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from None
    shown_host = {"0.0.0.0": socket.gethostname(), "::": socket.gethostname(), "::1": "[::1]"}.get(host, host)
    address = f"http://{shown_host}:{listener.getsockname()[1]}{settings.path_prefix}"
    server = create_app(settings).server
    print(f"Bandit Commons is at {address} (Ctrl-C stops it)", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # A class of 60 browsers keeps several hundred connections open.
    waitress.serve(server, sockets=[listener], threads=8, connection_limit=500, _quiet=True)
