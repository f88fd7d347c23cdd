"""Messages from an MQTT broker that the user names."""

import math
import os
import queue
import ssl
import sys
import time
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any
from urllib.parse import unquote, urlsplit

from faultlens.core.assets import FeedSettings
from faultlens.core.errors import InputError
from faultlens.core.stream import Feed, Past, Trouble
from faultlens.core.text import tr
from faultlens.io.feeds.sequence import Sequence

PASSWORD_VARIABLE = "FAULTLENS_MQTT_PASSWORD"
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_MOST_WAITING_BYTES = 2**28  # past this, messages are dropped, and show as a gap
_KEEP_ALIVE_S, _GRACE_S, _WAIT_S = 5, 1.0, 0.05
_BEHIND_S = 2.0
_MENDED_S = 10.0  # of good messages alone


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    topic: str
    user: str | None
    is_secure: bool

    @classmethod
    def at(cls, address: str) -> "Broker":
        form = tr("Give the broker and one topic, as mqtt://HOST:PORT/TOPIC, without + or #.")
        try:
            parts = urlsplit(address.strip(), allow_fragments=False)
            port = parts.port or _PORTS[parts.scheme]
        except (ValueError, KeyError) as error:
            raise InputError(form) from error
        if parts.password is not None:
            raise InputError(
                tr(
                    "A password in the address would be kept in the workspace and its backups. "
                    "Set {variable} instead.",
                    variable=PASSWORD_VARIABLE,
                )
            )
        topic = unquote(parts.path[1:])
        if not (parts.scheme in _PORTS and parts.hostname and topic) or {"+", "#"} & set(topic):
            raise InputError(form)
        user = unquote(parts.username) if parts.username else None
        return cls(parts.hostname, port, topic, user, parts.scheme == "mqtts")


class _Subscriber:
    """The library's thread fills the queue, and reconnects."""

    def __init__(self, broker: Broker, client_id: str) -> None:
        try:
            from paho.mqtt.client import Client
            from paho.mqtt.enums import CallbackAPIVersion
        except ImportError as error:
            raise InputError(tr("MQTT needs an extra: pip install paho-mqtt")) from error
        self._broker = broker
        self.messages: queue.SimpleQueue[tuple[bytes, float]] = queue.SimpleQueue()
        self.taken_bytes = self._given_bytes = 0
        self.problem: str | None = None
        self._doubt: str | None = None  # about its certificate
        self.down_since: float | None = time.monotonic()
        # A lasting session lets the broker keep what comes while the monitor restarts.
        client = self._client = Client(CallbackAPIVersion.VERSION2, client_id, clean_session=False)
        client.on_connect, client.on_subscribe = self._on_connect, self._on_subscribe
        client.on_message, client.on_disconnect = self._on_message, self._on_disconnect
        client.on_connect_fail = self._on_connect_fail
        if broker.user:
            client.username_pw_set(broker.user, os.environ.get(PASSWORD_VARIABLE))
        if broker.is_secure:
            client.tls_set()
        client.reconnect_delay_set(1, 2)
        client.connect_async(broker.host, broker.port, _KEEP_ALIVE_S)
        client.loop_start()

    def _on_connect(
        self, client: Any, _: object, flags: object, reason: Any, *rest: object
    ) -> None:
        self.problem, self._doubt = str(reason) if reason.is_failure else None, None
        if not reason.is_failure:
            client.subscribe(self._broker.topic, qos=1)

    def _on_connect_fail(self, *_: object) -> None:
        error = sys.exception()  # the library calls this as it handles the error
        self.problem = self._doubt = None
        if isinstance(error, ssl.SSLCertVerificationError):
            self._doubt = error.verify_message

    def _on_subscribe(
        self, client: object, _: object, _number: int, reasons: Any, *rest: object
    ) -> None:
        if reasons[0].is_failure:
            self.problem = str(reasons[0])
        else:
            self.down_since = None

    def _on_disconnect(self, *_: object) -> None:
        self.down_since = self.down_since or time.monotonic()

    def _on_message(self, client: object, _: object, message: Any) -> None:
        has_room = self._given_bytes - self.taken_bytes < _MOST_WAITING_BYTES
        # A retained message is an old one, and a lasting session may recall an earlier topic.
        if has_room and not message.retain and message.topic == self._broker.topic:
            self._given_bytes += len(message.payload)
            self.messages.put((message.payload, time.time()))

    def trouble(self) -> Trouble | None:
        if not (since := self.down_since) or time.monotonic() - since < _GRACE_S:
            return None
        broker = f"{self._broker.host}:{self._broker.port}"
        if self._doubt:
            words = tr(
                "The certificate of the broker {broker} is not trusted: {cause}. Use the host name "
                "that it bears, and name its authority's certificate in SSL_CERT_FILE.",
                broker=broker,
                cause=self._doubt.rstrip("."),
            )
            return Trouble("down", words)
        if self.problem:
            return Trouble(
                "down",
                tr("The broker {broker} refused: {cause}.", broker=broker, cause=self.problem),
            )
        return Trouble("down", tr("The broker {broker} cannot be reached.", broker=broker))

    def close(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()


def subscribed(settings: FeedSettings, past: Past, zone: tzinfo, client_id: str) -> Feed:
    broker = Broker.at(settings.address)
    sequence, subscriber = (
        Sequence(settings, broker.topic, past, zone),
        _Subscriber(broker, client_id),
    )
    doubt_until = time.monotonic() + _MENDED_S
    try:
        while True:
            try:
                payload, received_at = subscriber.messages.get(timeout=_WAIT_S)
                subscriber.taken_bytes += len(payload)
                block = sequence.block(payload, received_at)
            except queue.Empty:
                yield subscriber.trouble()
            except InputError as error:
                doubt_until = time.monotonic() + _MENDED_S
                yield Trouble("unreadable", str(error))
            else:
                if time.monotonic() > doubt_until:
                    doubt_until = math.inf
                    yield Trouble("mended")
                if block:
                    yield replace(block, is_backlog=time.time() - received_at > _BEHIND_S)
    finally:
        subscriber.close()
