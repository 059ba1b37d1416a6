import shutil
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest
import requests
import socketio
from click.testing import CliRunner

from support.server import serve
from tapseek.cli.main import main
from tapseek.web import network, windows_runner


def test_a_busy_port_is_named(served, served_path):
    result = CliRunner().invoke(main, ["serve", "-c", str(served_path), "--port", str(served.port)])
    assert result.exit_code == 1 and f"Port {served.port} is in use" in result.output


def test_the_server_is_one_process_on_loopback(served):
    process = psutil.Process(served.process.pid)
    assert {link.laddr.ip for link in process.net_connections() if link.status == "LISTEN"} == {"127.0.0.1"}
    assert not [child for child in process.children() if child.cmdline() == process.cmdline()]


def test_https_is_trusted_through_its_authority_and_ctrl_c_stops_it_with_a_socket_open(served_path, tmp_path):
    with serve(served_path, "--https", env={"XDG_DATA_HOME": str(tmp_path)}) as served:
        with pytest.raises(requests.exceptions.SSLError):
            served.http().get(served.url)
        authority = next(line for line in served.output.splitlines() if "The file is" in line).split(" is ", 1)[1]
        http = served.http()
        http.verify = authority
        assert "PRIVATE" not in http.get(f"{served.url}/tapseek-ca.crt").text
        client = socketio.Client(reconnection=False, http_session=http)
        client.connect(served.url, auth={"token": served.token}, transports=["websocket"], wait_timeout=30)
        assert client.call("search", {"query": {"text": "a cat"}}, timeout=120)["results"]
        assert served.stop(signal.SIGINT) == 0
        assert "Traceback" not in served.output


def test_clients_hear_of_a_new_generation(collection_path, library, tmp_path):
    collection = shutil.copytree(collection_path, tmp_path / "demo")
    with serve(collection) as served:
        heard, changed = [], threading.Event()
        before = served.http().get(f"{served.url}/api/session").json()["collection"]["items"]
        client = served.socket()
        client.on("collection", lambda summary: (heard.append(summary), summary["items"] < before and changed.set()))
        command = [sys.executable, "-c", "from tapseek.cli.main import main; main()", "remove", "-c", collection]
        subprocess.run([*command, next(library.rglob("big_buck_bunny.mp4"))], check=True)
        assert changed.wait(30) and heard[-1]["items"] == before - 1
        client.disconnect()


def test_the_lan_address_is_the_wifis_and_not_a_containers(monkeypatch):
    addresses = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "169.254.3.4",
        "wlan0": "192.168.1.20",
        "eth1": "10.0.0.2",
    }
    entries = {name: [SimpleNamespace(family=2, address=address)] for name, address in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth1") for name in entries}
    )
    assert network.lan_addresses() == ["192.168.1.20", "169.254.3.4", "172.17.0.1"]


def test_the_runner_for_windows_answers():
    def app(environ, start_response):
        start_response("200 OK", [])
        return [b"here"]

    listener = network.listen(0, lan=False)
    threading.Thread(target=windows_runner.run, args=[app, listener], daemon=True).start()
    with requests.Session() as http:
        http.trust_env = False
        assert http.get(network.origin(*listener.getsockname())).text == "here"
