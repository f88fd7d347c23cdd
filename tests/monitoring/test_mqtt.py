"""Against a real Mosquitto, which each test starts on loopback."""

import getpass
import json
import os
import shutil
import socket
import subprocess
from datetime import UTC

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt import publish

from faultlens.core.assets import FeedSettings
from faultlens.core.errors import InputError
from faultlens.core.stream import Past
from faultlens.io.feeds import mqtt
from faultlens.io.feeds.messages import decoded
from faultlens.io.feeds.sequence import Sequence
from monitored import active_kinds, add_asset, board, monitoring, starts_of, struck, table_of, until
from support import RATE

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
SIGNAL = struck(14, [1.98, 5.5, 9.5, 12.5])


def message(number, samples=None, **more):
    samples = SIGNAL[:, number * RATE : (number + 1) * RATE] if samples is None else samples
    header = {"sequence": number, "sample_rate_hz": RATE, "channels": len(samples), "unit": "g"}
    return json.dumps(header | more).encode() + b"\n" + samples.tobytes()


class Broker:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.folder, self.address = folder, f"mqtt://127.0.0.1:{self.port}/plant/pump"

    def start(self, access="allow_anonymous true"):
        settings, log = self.folder / "broker.conf", self.folder / "broker.log"
        settings.write_text(f"listener {self.port} 127.0.0.1\nuser {getpass.getuser()}\n{access}\n")
        with log.open("w") as out:
            self.process = subprocess.Popen([MOSQUITTO, "-c", settings], stderr=out)
        until(lambda: "running" in log.read_text())

    def stop(self):
        self.process.kill()
        self.process.wait()

    def send(self, *payloads, tls=None):
        messages = [
            ("plant/pump", message(p) if isinstance(p, int) else p, 1, False) for p in payloads
        ]
        publish.multiple(messages, "127.0.0.1", self.port, tls=tls)


@pytest.fixture
def broker(tmp_path):
    if not MOSQUITTO:
        pytest.skip("Mosquitto is not installed")
    broker = Broker(tmp_path)
    broker.start()
    yield broker
    broker.stop()


def is_subscribed(broker, workspace, tls=None):
    """A message sent sooner would be nobody's."""
    broker.send(b"hello", tls=tls)
    return "unreadable" in active_kinds(workspace)


def test_repeats_gaps_bad_messages_and_restarts_of_either_side(broker, tmp_path):
    workspace = tmp_path / "ws"
    asset = add_asset(workspace, "mqtt", broker.address)
    with monitoring(workspace, asset):
        until(lambda: is_subscribed(broker, workspace))
        broker.send(0, 1, 1, 2, 5)
        until(lambda: starts_of(workspace) == [1.98, 5.5])
        (gap,) = (a for a in table_of(workspace, "alarms") if a["kind"] == "gap")
        assert "2 s of data is missing" in gap["message"]
    broker.send(6, 7, 8, 9)
    with monitoring(workspace, asset):
        until(lambda: starts_of(workspace) == [1.98, 5.5, 9.5])
        broker.stop()
        until(lambda: "down" in active_kinds(workspace))
        assert "cannot be reached" in table_of(workspace, "alarms")[-1]["message"]
        broker.start()
        until(lambda: "down" not in active_kinds(workspace))
        broker.send(10, 11, message(12, SIGNAL[:, 12 * RATE : round(12.55 * RATE)]))
        until(lambda: starts_of(workspace) == [1.98, 5.5, 9.5, 12.5])
    assert [alarm.count for alarm in board(workspace).alarms if alarm.kind == "gap"] == [1]


def test_a_password_comes_from_the_environment_and_is_never_stored(broker, tmp_path, monkeypatch):
    workspace, passwords = tmp_path / "ws", tmp_path / "passwords"
    subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "kim", "sesame"], check=True)
    broker.stop()
    broker.start(f"password_file {passwords}")
    asset = add_asset(workspace, "mqtt", broker.address.replace("//", "//kim@"), stale_s=1)
    with monitoring(workspace, asset):
        until(lambda: "refused: Not authorized" in str(table_of(workspace, "alarms")))
    monkeypatch.setenv("FAULTLENS_MQTT_PASSWORD", "sesame")
    with monitoring(workspace, asset):
        until(lambda: active_kinds(workspace) == {"stale"})
    assert not any(b"sesame" in file.read_bytes() for file in workspace.glob("workspace.db*"))


@pytest.mark.skipif(not shutil.which("openssl"), reason="OpenSSL is not installed")
def test_tls_needs_a_trusted_certificate_and_says_when_it_is_not(broker, tmp_path, monkeypatch):
    workspace, key, certificate = tmp_path / "ws", tmp_path / "key.pem", tmp_path / "broker.pem"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=plant"
    names = "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    broker.stop()
    broker.start(f"allow_anonymous true\ncertfile {certificate}\nkeyfile {key}")
    asset = add_asset(workspace, "mqtt", broker.address.replace("mqtt", "mqtts"))
    with monitoring(workspace, asset):
        until(lambda: "is not trusted: self" in str(table_of(workspace, "alarms")))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setattr(mqtt, "_MENDED_S", 0)
    tls = {"ca_certs": str(certificate)}
    with monitoring(workspace, asset):
        until(lambda: is_subscribed(broker, workspace, tls))
        broker.send(0, 1, 2, tls=tls)
        until(lambda: starts_of(workspace) == [1.98] and active_kinds(workspace) == {"impact"})


def test_every_form_of_payload_gives_the_same_samples():
    counts = np.array([[1, -2, 10], [4, 5, 32_010]], "<i2")
    as_json = {"sequence": 0, "samples": (counts / 2).tolist()}
    for payload in (
        message(0, (counts / 2).astype("<f4")),
        message(0, counts, format="int16", scale=0.5),
        json.dumps(as_json).encode(),
        json.dumps(as_json, indent=1).encode(),
    ):
        assert np.array_equal(decoded(payload)[1], counts / 2)


def test_a_sender_that_numbers_afresh_is_a_gap_of_unknown_length():
    sequence = Sequence(FeedSettings(), "t", Past(), UTC)
    blocks = [
        sequence.block(message(n, SIGNAL[:, at : at + 80]), 1e9)
        for at, n in enumerate((7, 8, 0, 1))
    ]
    assert [str(block.lost_s) for block in blocks] == ["0.0", "0.0", "nan", "0.0"]
    assert [block.start_s_of(block.start) for block in blocks] == pytest.approx(
        [0, 0.01, 0.02, 0.03]
    )


@given(st.integers(0, 140), st.binary(max_size=6), st.integers(0, 6))
def test_a_damaged_payload_is_read_or_refused_and_nothing_else(at, inserted, removed):
    whole = message(3, SIGNAL[:, :4], start_time="2027-01-02T03:04:05Z")
    try:
        block = Sequence(FeedSettings(), "t", Past(), UTC).block(
            whole[:at] + inserted + whole[at + removed :], 1e9
        )
    except InputError:
        return
    assert block.samples.dtype == np.float32
    assert len(block.samples) == len(block.stream.names)
