"""The dashboard on this machine."""

from typing import Annotated
lazy import logging
lazy import socket
lazy import threading
lazy import webbrowser

from typer import Option
lazy import waitress

from core.errors import InputError
lazy from dashboard.app import create_app
lazy from dashboard.server import network
lazy from dashboard.server.settings import read_settings


def serve(
    host: Annotated[
        str, Option(help="0.0.0.0 lets others on your network in, under the hosted limits.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8050,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
) -> None:
    """Serve the dashboard."""
    settings = read_settings(hosted=host not in network.LOOPBACK)
    is_everywhere = host in network.EVERY_INTERFACE
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6()
        )
    except OSError as error:
        raise InputError(
            "", f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from None
    names = (
        (network.lan_addresses() or ["localhost"])
        if is_everywhere
        else [f"[{host}]" if ":" in host else host]
    )
    address, *others = (f"http://{name}:{listener.getsockname()[1]}{settings.path_prefix}" for name in names)

    server = create_app(settings).server
    server.config["LISTENS_ON_LAN"] = is_everywhere
    print(f"Bandit Commons is at {address} (Ctrl-C stops it)", flush=True)
    if others:
        print(
            f"If phones cannot reach that, try this computer's other addresses: {' '.join(others)}",
            flush=True,
        )
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress.serve(
        server,
        sockets=[listener],
        threads=8,
        connection_limit=network.raise_connection_limit(),
        asyncore_use_poll=True,  # select() cannot watch more than 1,024 files
        clear_untrusted_proxy_headers=not settings.proxies,  # rooms count visitors by X-Forwarded-For
        _quiet=True,
    )
