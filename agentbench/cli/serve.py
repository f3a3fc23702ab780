"""agentbench serve"""

import os
import secrets
import socket
from pathlib import Path

import click
import uvicorn

from agentbench.cli import options
from agentbench.errors import UsageError
from agentbench.web.app import make_app
from agentbench.web.site import Site, warm_up

HOST = "127.0.0.1"


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=4400, metavar="N", help="0 takes a free one.  [default: 4400]"
)
@options.results
@click.option(
    "--suites",
    type=click.Path(path_type=Path, file_okay=False),
    default="suites",
    metavar="DIR",
    help="Where your own suites are kept.  [default: suites]",
)
@options.base_url
@options.sandbox
def command(port: int, results: Path, suites: Path, base_url: tuple[str, ...], sandbox: str | None) -> None:
    """Browse, start and grade runs, and edit suites, in a web app that only this machine can reach.

    The address that it prints holds a token, without which nobody gets in.
    """
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UsageError(f"Can't listen on port {port}: {cause}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    app = make_app(Site(results, suites, list(base_url), sandbox), token, port)
    warm_up()
    click.echo(f"http://{HOST}:{port}/?token={token}")
    click.echo("Open that address. Ctrl-C stops the app; runs that it started go on.", err=True)
    # An access log would hold the token.
    settings = uvicorn.Config(app, log_level="warning", access_log=False, lifespan="off", ws="none")
    uvicorn.Server(settings).run([listener])
