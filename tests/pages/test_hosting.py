"""What the server keeps, and whom it lets in."""

import asyncio
import importlib.util
import json
import runpy
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.testing.v1 import AppTest
from threadpoolctl import threadpool_info, threadpool_limits
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from core import workers
from core.cli import main
from core.cli.addresses import own_addresses, public_address
from core.cli.launch import PUBLIC_URL_VARIABLE, VARIABLE, launch_settings
from core.messages import InputError
from core.study.config import StudyConfig
from core.study.study import Study
from pages.parts.hosting import lifespan
from pages.parts.state.workspace import Workspace, run_bytes
from tests.browser.harness import serving
from tests.made_up import mixed, run_of


def visitors_of(monkeypatch, **launch):
    """The module afresh, as a server that was started so would have it."""
    monkeypatch.setenv(VARIABLE, json.dumps(launch))
    spec = importlib.util.find_spec("pages.parts.state.visitors")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def arrive(visitors, token, run=None):
    tab = visitors.visitor_named(token).open_tab(token, None, lambda session: True)
    if run:
        tab.study = Study(StudyConfig(run.table, run.asked, run.model_spec), (run,))
    visitors.note_use(token, tab)
    return tab


@pytest.mark.parametrize(
    ("room", "hours", "is_kept"), [("x", 1.9, True), ("x", 2.1, False), (None, 999, True)]
)
def test_idle_work_expires_only_in_a_room(monkeypatch, room, hours, is_kept):
    visitors = visitors_of(monkeypatch, room_address=room)
    tab = arrive(visitors, "idle")
    visitors._visitors.expire(visitors._visitors.timer() + hours * 3600)
    assert visitors.every_tab() == [tab] * is_kept


def test_a_fitted_model_counts_towards_the_budget():
    run = run_of(mixed(), {"n_estimators": 20}, model="forest")
    trees = run.model.predictor
    assert run_bytes(run) - run_bytes(run_of(mixed())) > trees.children.nbytes + trees.values.nbytes
    tab = Workspace(study=Study(StudyConfig(run.table, run.asked, run.model_spec), (run,)))
    assert sum(tab.sizes().values()) == run_bytes(run) + 8 * run.table.frame.size


def test_the_longest_idle_visitor_makes_room(monkeypatch):
    visitors, run = visitors_of(monkeypatch, room_address="x"), run_of(mixed())
    monkeypatch.setattr("pages.parts.state.workspace.run_bytes", lambda run: visitors.BYTES_IN_ALL // 3)
    first, _ = arrive(visitors, "first", run), arrive(visitors, "second", run)
    visitors.note_use("first", first)
    visitors.every_tab()
    third = arrive(visitors, "third", run)
    assert set(visitors.every_tab()) == {first, third}


def is_let_in(server, host, origin, path=""):
    """The names go only into the headers; the socket leads to our own server."""
    line = socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2])))
    try:
        with connect(f"ws://{host}{path}/_stcore/stream", sock=line, origin=origin, proxy=None):
            return True
    except InvalidStatus:
        return False


def test_only_its_own_and_the_public_host_and_origin_are_let_in():
    with serving("--public-url", "https://Lab.example:443/team/lab/") as server:
        own = server.url.removeprefix("http://")
        cases = {
            (own, server.url, ""): True,
            ("lab.example", "https://lab.example", "/team/lab"): True,
            ("lab.example:443", "https://lab.example", ""): True,
            (own, "https://lab.example", ""): True,
            (own, "https://other.example", ""): False,
            (own, "http://localhost:1", ""): False,
            ("other.example", "http://other.example", ""): False,
            ("lab.example", "https://other.example", "/team/lab"): False,
            ("lab.example", "http://lab.example", ""): False,
            ("lab.example", "http://localhost", ""): False,
        }
        assert {case: is_let_in(server, *case) for case in cases} == cases
        listening = psutil.Process(server.process.pid).net_connections()
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        assert "Address for the room: https://lab.example/team/lab\n" in server.log.read_text()


def test_the_variable_makes_a_room_without_the_command(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
    monkeypatch.setenv(PUBLIC_URL_VARIABLE, "http://bücher.example:8080/")
    assert launch_settings().room_address == "http://xn--bcher-kva.example:8080"


@pytest.mark.parametrize(
    "typed", ["lab.example", "ftp://lab.example:21", "https://", "https://a:x", "https://a/?b", "https://u@a"]
)
def test_a_public_address_that_is_not_whole_is_refused(typed):
    with pytest.raises(InputError, match="--public-url"):
        public_address(typed)


def test_virtual_adapters_come_last(monkeypatch):
    cards = {
        "vEthernet (WSL)": "172.20.0.1",
        "VMware Network Adapter VMnet8": "192.168.80.1",
        "Ethernet 2": "192.168.56.1",
        "Loopback Pseudo-Interface 1": "127.0.0.1",
        "Wi-Fi": "10.0.0.7",
        "Ethernet": "169.254.3.3",
    }
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=at)] for name, at in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(cards, SimpleNamespace(isup=True)))
    assert own_addresses() == ["10.0.0.7", "172.20.0.1", "192.168.80.1", "192.168.56.1"]


def test_a_large_upload_never_touches_the_disk(monkeypatch):
    async def stream():
        yield b'--cut\r\nContent-Disposition: form-data; name="file"; filename="mine.csv"\r\n\r\n'
        yield b"1,0\n" * 1_000_000 + b"\r\n--cut--\r\n"

    def receive():
        headers = Headers({"content-type": "multipart/form-data; boundary=cut"})
        with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop
            return pool.submit(asyncio.run, MultiPartParser(headers, stream()).parse()).result()["file"].file

    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    with receive() as unguarded:
        assert unguarded.name is not None
    lifespan.keep_uploads_in_memory()
    with receive() as file:
        assert file.name is None and len(file.read()) == 4_000_000
    monkeypatch.delattr(MultiPartParser, "spool_max_size")
    with pytest.raises(RuntimeError, match="to disk"):
        lifespan.keep_uploads_in_memory()


def test_tidying_outlives_an_error(monkeypatch, caplog):
    errors = [asyncio.CancelledError, KeyError]

    def fail(*given):
        raise errors.pop()

    async def at_once(seconds):
        pass

    monkeypatch.setattr(lifespan, "asyncio", SimpleNamespace(sleep=at_once))
    monkeypatch.setattr(lifespan.runs, "abandon_closed", fail)
    with pytest.raises(asyncio.CancelledError):
        lifespan._tidy().send(None)
    assert "Tidying failed" in caplog.text


@pytest.mark.parametrize(
    "files",
    [
        {"memory.max": "2000000", "memory.stat": "anon 500000\nfile 9"},
        {"memory/memory.limit_in_bytes": "2000000", "memory/memory.stat": "rss 1\ntotal_rss 500000"},
    ],
    ids=["v2", "v1"],
)
def test_a_containers_limit_bounds_the_work_and_what_is_kept(monkeypatch, tmp_path, files):
    (tmp_path / "memory").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(workers, "CGROUP", tmp_path)
    assert (workers.memory_limit(), workers.free_memory()) == (2_000_000, 1_500_000)
    caps = runpy.run_path(importlib.util.find_spec("pages.parts.state.workspace").origin)
    assert (caps["BYTES_IN_ALL"], caps["BYTES_OF_A_TAB"]) == (1_000_000, 500_000)


def test_the_command_uses_one_blas_thread():
    with threadpool_limits(2, "blas"):
        main(["--version"])
        assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {1}


def test_the_private_names_of_streamlit_are_there():
    def script():
        import streamlit as st

        from pages.parts.state import internals

        st.session_state["had"] = internals.browser_has("box")
        st.checkbox("Box", key="box")
        context = internals._context()
        assert context.shared.widget_ids_this_run.snapshot() and internals._widgets().widget_metadata
        assert context.uploaded_file_mgr.remove_session_files and internals.page_id()

    app = AppTest.from_function(script).run()
    assert not app.exception and not app.session_state["had"] and app.run().session_state["had"]
