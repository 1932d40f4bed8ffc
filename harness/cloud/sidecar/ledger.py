"""Every call of a run, and the doubts that the calls alone raise. docs/doubts.md has the rules."""

import re
import traceback
from collections import defaultdict, deque
from dataclasses import dataclass

import codec
import conformance
import read_back
import wire
from doubt import Doubt
from exchanges import Exchange, View, views_in

# A larger reply, in base64, is an object's content or a catalogue, and costs more to read than it could tell.
LARGEST_REPLY = 1_000_000
# AWS itself answers in another form than the model's, and SDKs make an exception.
UNLIKE_THEIR_MODELS = {"GetBucketLocation"}
REQUEST_ID = re.compile(rb"<(\w*[rR]equestId|HostId)>[^<]*")


@dataclass
class Finished:
    step: int
    call: codec.Identified
    # None unless the emulator answered.
    response: wire.Response | None


class Ledger:
    def __init__(self) -> None:
        self.step = 0
        # Calls are looked into when there is nothing else to do, or when someone asks.
        self.backlog: deque[Finished] = deque()
        self.exchanges: list[Exchange] = []
        self.claims: dict[str, list[read_back.Claim]] = defaultdict(list)
        # For each question that a read has asked: its latest answer, and what that shows and raises.
        self.answers: dict[tuple[str, ...], tuple[bytes, Exchange]] = {}
        self.views: dict[tuple[str, ...], list[View]] = {}
        self.raised: dict[Exchange, list[Doubt]] = {}
        # A call that could not be looked into might have raised any doubt.
        self.failure: Exception | None = None
        # The place of each service's latest write, and what that was when each question was last compared.
        self.latest_write: dict[str, int] = {}
        self.compared_at: dict[tuple[str, ...], int] = {}

    def add(self, call: codec.Identified, response: wire.Response | None) -> None:
        if call.service and call.operation and isinstance(call.input, dict):
            self.backlog.append(Finished(self.step, call, response))

    def catch_up(self) -> None:
        while self.backlog:
            self.take_one()

    def take_one(self) -> None:
        try:
            self.take(self.backlog.popleft())
        except Exception as error:
            traceback.print_exc()
            self.failure = error

    def take(self, finished: Finished) -> None:
        call = finished.call
        response = finished.response
        is_emulators = response is not None and len(response["body"]) <= LARGEST_REPLY
        is_emulators &= call.model().name not in UNLIKE_THEIR_MODELS
        exchange = Exchange(finished.step, str(call.service), call.model(), call.region, call.input, is_emulators)
        exchange.vouched = frozenset(call.vouched)
        self.exchanges.append(exchange)
        if response is not None and is_emulators:
            self.take_answer(exchange, call, response)
        if not exchange.is_read and not exchange.error_code:
            self.take_write(exchange)

    def take_answer(self, exchange: Exchange, call: codec.Identified, response: wire.Response) -> None:
        body = REQUEST_ID.sub(b"", wire.body_of(response)) + b"%d" % response["status"]
        earlier_body, earlier = self.answers.get(exchange.question, (None, exchange))
        is_repeat = exchange.is_read and body == earlier_body and call.request.method != "HEAD"
        if is_repeat:
            exchange.output = earlier.output
            exchange.error_code = earlier.error_code
            exchange.error_message = earlier.error_message
            doubts = [doubt for doubt in self.raised[earlier] if doubt.kind == "malformed"]
        else:
            doubts = read_answer(exchange, call, response)

        if exchange.is_read:
            self.answers[exchange.question] = body, exchange
            if not is_repeat:
                shows_something = exchange.output is not None or exchange.is_not_found
                self.views[exchange.question] = views_in(exchange) if shows_something else []
            latest_write = self.latest_write.get(exchange.service, 0)
            if is_repeat and self.compared_at[exchange.question] == latest_write:
                doubts = self.raised[earlier]
            else:
                doubts += self.compare(self.views[exchange.question])
            self.compared_at[exchange.question] = latest_write
        self.raised[exchange] = doubts

    def compare(self, views: list[View]) -> list[Doubt]:
        doubts: list[Doubt] = []
        for view in views:
            for claim in self.claims_on(view.names):
                doubts += read_back.compare(claim, view)
        return doubts

    def claims_on(self, names: set[str]) -> list[read_back.Claim]:
        return list(dict.fromkeys(claim for name in sorted(names) for claim in self.claims.get(name, [])))

    def take_write(self, write: Exchange) -> None:
        self.latest_write[write.service] = len(self.exchanges)
        for claim in self.claims_on(write.subject):
            read_back.supersede(claim, write)
        if write.output is not None and not write.is_removal:
            claim = read_back.claim_of(write)
            for name in write.subject:
                self.claims[name].append(claim)

    def of_last_step(self) -> list[Exchange]:
        return [exchange for exchange in self.exchanges if exchange.step == self.step - 1]

    def all_doubts(self) -> list[Doubt]:
        self.catch_up()
        raised = dict.fromkeys(doubt for doubts in self.raised.values() for doubt in doubts)
        return [doubt for doubt in raised if not doubt.is_slight and not doubt.is_settled]


def read_answer(exchange: Exchange, call: codec.Identified, response: wire.Response) -> list[Doubt]:
    """Fills in the exchange, and returns where its reply breaks the model."""
    is_success = response["status"] < 300
    try:
        reply = codec.parse_reply(call, response)
    except Exception:
        if not is_success:
            exchange.error_code = str(response["status"])
            return []
        summary = f"{exchange.operation} returned a reply that does not fit the API model"
        return [Doubt("malformed", exchange, (), summary, exchange.asked_names)]
    if not is_success:
        exchange.error_code = str(reply.get("Error", {}).get("Code") or response["status"])
        exchange.error_message = str(reply.get("Error", {}).get("Message") or "")
        return []
    exchange.output = reply
    return list(conformance.malformed(exchange))
