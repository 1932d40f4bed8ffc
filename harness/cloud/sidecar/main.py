"""Keeps one warm moto, and forks a private copy of it for each run.

The harness passes a socket over standard input for every run. On that socket it sends one JSON
request per line and reads one JSON answer per line. The copy ends when the socket closes.

After the answer to `snapshot` comes a further socket. A fork that does no work of its own then serves that as the first
process serves standard input, so each run that it forks starts from the cloud as it was.
"""

import contextlib
import functools
import gc
import json
import os
import select
import signal
import socket
import traceback
from collections.abc import Callable
from typing import Any

# Loading moto makes no garbage, and looking for some would take a third of the time.
gc.disable()

from moto.moto_api._internal import mock_random  # noqa: E402

import client  # noqa: E402
import clock  # noqa: E402
import codec  # noqa: E402
import emulator  # noqa: E402
import faults  # noqa: E402
import limits  # noqa: E402
import loading  # noqa: E402
import services  # noqa: E402
import shortcuts  # noqa: E402
import sights  # noqa: E402
import wire  # noqa: E402
from correcting import draft, layer  # noqa: E402
from ledger import Ledger  # noqa: E402

# A shorter pause is probably that between two questions about one call.
LULL_SECONDS = 0.01

# The calls that are under way, by the harness's number for each. A handler gets one for its `call_id`.
open_calls: dict[int, codec.Identified] = {}
ledger = Ledger()
# Forks name the services that they use in this pipe, so that later forks can inherit them loaded.
uses, report_use = os.pipe()
used: set[str] = set()


def decode_request(
    id: int, request: wire.Request, finished: list[Any], skipped: float, types: list[str]
) -> dict[str, Any]:
    loading.expect(types)
    clock.follow(skipped)
    close_calls(finished)
    open_calls[id] = codec.identify(request)
    note_use(open_calls[id].service)
    decoded = codec.describe(open_calls[id])
    return decoded | {"is_corrected": layer.is_corrected(open_calls[id])}


def close_calls(finished: list[Any]) -> None:
    for ending in finished:
        if call := open_calls.pop(ending["id"], None):
            response = ending["response"] or call.served
            ledger.add(call, response if ending["is_emulators"] else None)


def end_step(finished: list[Any]) -> None:
    close_calls(finished)
    ledger.step += 1


def note_use(service: str | None) -> None:
    if service and service not in used:
        used.add(service)
        # A full pipe costs only time.
        with contextlib.suppress(OSError):
            os.write(report_use, f"{service} ".encode())


HANDLERS: dict[str, Callable[..., Any]] = {
    "ping": lambda: None,
    "end_step": end_step,
    "snapshot": ledger.catch_up,
    "limits": functools.partial(limits.of_arguments, ledger),
    "invalid_writes": functools.partial(limits.invalid_writes, ledger),
    "required_members": services.required_members,
    "error_codes": services.error_codes,
    "doubts": lambda: [doubt.to_json() for doubt in ledger.all_doubts()],
    "explain": functools.partial(sights.explain, ledger),
    "services": services.names,
    "operations": services.operations,
    "operation_exists": services.operation_exists,
    "cli_name": services.cli_name,
    "sensitive_values": services.sensitive_values,
    "resource_schema": services.resource_schema,
    "serve": emulator.serve,
    "correct": lambda call: layer.correct(call, ledger.step),
    "declare": layer.declare,
    "turn_off": layer.turn_off,
    "draft": draft.draft,
    "note_check": lambda paths, words: layer.touches.note_check(ledger.step - 1, paths, words),
    "corrections_met": layer.touches.met,
    "decode_request": decode_request,
    "decode_error": codec.decode_error,
    "decode_reply": codec.decode_reply,
    "encode_reply": codec.encode_reply,
    "encode_error": codec.encode_error,
    "forge_reply": faults.forge_reply,
    "edit_reply": faults.edit_reply,
    "encode_call": client.encode_call,
    "decode_call": client.decode_call,
}


def answer(line: bytes) -> str:
    try:
        name, arguments = json.loads(line)
        if "call_id" in arguments:
            arguments["call"] = open_calls[arguments.pop("call_id")]
        return json.dumps({"Ok": HANDLERS[name](**arguments)}, default=wire.to_json)
    except Exception as error:
        traceback.print_exc()
        return json.dumps({"Err": f"{type(error).__name__}: {error}"})


def serve_run(descriptor: int) -> None:
    with socket.socket(fileno=descriptor) as connection, connection.makefile("rb") as lines:
        for line in lines:
            connection.sendall(answer(line).encode() + b"\n")
            if line.startswith(b'["snapshot"'):
                take_snapshot(connection)
            # The harness waits for each answer before it asks again, so no request lies in the buffer.
            use_lull(connection)


def take_snapshot(connection: socket.socket) -> None:
    descriptor = socket.recv_fds(connection, 1, 1)[1][0]
    load(loading.expected)
    loading.expected.clear()
    if os.fork() == 0:
        try:
            os.close(connection.detach())
            serve_forks(socket.socket(fileno=descriptor), before_each=lambda: None)
        finally:
            os._exit(0)
    os.close(descriptor)


def serve_forks(control: socket.socket, before_each: Callable[[], None]) -> None:
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        before_each()
        if os.fork() == 0:
            try:
                control.close()
                mock_random.seed()
                serve_run(descriptors[0])
            finally:
                os._exit(0)
        os.close(descriptors[0])


def use_lull(connection: socket.socket) -> None:
    patience = LULL_SECONDS
    while (loading.expected or ledger.backlog) and not select.select([connection], [], [], patience)[0]:
        if loading.expected:
            load([loading.expected.pop(0)])
        else:
            ledger.take_one()
        patience = 0


def load(names: list[str]) -> None:
    gc.disable()
    for service in names:
        loading.load(service)
    # Keeps the collector from looking at all that, and from copying the pages that forks share.
    gc.freeze()
    gc.enable()


def load_what_forks_used() -> None:
    with contextlib.suppress(BlockingIOError):
        names = os.read(uses, 1 << 16).decode().split()
        used.update(names)
        load(names)


def prepare() -> None:
    emulator.block_the_outside()
    shortcuts.install()
    # Every provider calls it first.
    load(["sts"])


def main() -> None:
    prepare()
    os.set_blocking(uses, False)
    os.set_blocking(report_use, False)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    serve_forks(socket.socket(fileno=0), before_each=load_what_forks_used)


if __name__ == "__main__":
    main()
