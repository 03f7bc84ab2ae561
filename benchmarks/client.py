"""A visitor with no browser, who speaks Streamlit's protocol. Thirty Chromiums would starve the server."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


@dataclass
class Visitor:
    socket: Any
    errors: int = 0

    def open(self, page: str, query: str) -> float:
        """Seconds until the page is whole, any training included."""
        began, request = time.perf_counter(), BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = page, query
        self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(self.socket.recv(timeout=300))
            element = message.delta.new_element
            self.errors += element.HasField("exception") or 'class="problem"' in element.html.body
            if (
                message.HasField("script_finished")
                and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            ):
                return time.perf_counter() - began


@contextmanager
def arriving(url: str, files: Iterable[str] = ()) -> Iterator[Visitor]:
    """Fetches the page and these files, as a browser with an empty cache does, and then connects."""
    host = url.removeprefix("http://")
    connection, cookie = HTTPConnection(host), ""
    for path in ("/", *files):
        connection.request("GET", path, headers={"Cookie": cookie, "Accept-Encoding": "gzip"})
        response = connection.getresponse()
        response.read()
        cookie = cookie or response.getheader("set-cookie", "").partition(";")[0]
    connection.close()
    with connect(
        f"ws://{host}/_stcore/stream",
        additional_headers={"Cookie": cookie},
        max_size=None,
        proxy=None,
        ping_interval=None,
    ) as socket:
        yield Visitor(socket)
