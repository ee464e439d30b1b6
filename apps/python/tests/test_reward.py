import json
import pickle
import socket
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import pytest

from queryarena import RewriteReward


class MockServer(HTTPServer):
    """Fails with the statuses in ``failures``, and then scores a query by its length."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), MockHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.failures: list[int] = []
        self.requests: list[dict[str, Any]] = []


class MockHandler(BaseHTTPRequestHandler):
    server: MockServer

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"authorization": self.headers["Authorization"]})
        grades = [
            {"total": len(each["rewritten_query"]), "task_ungradable": each["task_id"] == "unfit"}
            for each in body["submissions"]
        ]
        status = self.server.failures.pop(0) if self.server.failures else 200
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps({"grades": grades} if status == 200 else "broken").encode())


@pytest.fixture
def mock() -> Iterator[MockServer]:
    with MockServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_it_sends_whole_replies_and_skips_foreign_rows(mock: MockServer) -> None:
    reward = pickle.loads(pickle.dumps(RewriteReward(mock.url, engine="h2", token="secret")))
    prose = "Try:\n```sql\nSELECT '😀'\n```"
    thought = "<think>```sql\nSELECT 0\n```</think>```sql\nSELECT 12\n```"
    with_tools = [
        {"role": "assistant", "content": thought},
        {"role": "assistant", "tool_calls": []},
        {"role": "tool", "content": "```sql\nSELECT 345\n```"},
    ]
    totals = reward(
        prompts=["", "", ""],
        completions=[prose, "42", with_tools],
        completion_ids=[[], [], []],
        trainer_state=None,
        task_id=["a", None, "b"],
        seed=[7, None, None],
    )
    assert (reward.__name__, totals) == ("queryarena", [len(prose), None, len(thought)])
    submissions = [
        {"task_id": "a", "seed": 7, "rewritten_query": prose},
        {"task_id": "b", "rewritten_query": thought},
    ]
    assert mock.requests == [
        {"submissions": submissions, "engine": "h2", "authorization": "Bearer secret"}
    ]


def test_a_task_that_cannot_be_graded_has_no_reward(mock: MockServer) -> None:
    assert RewriteReward(mock.url)(completions=["x", "xx"], task_id=["unfit", "a"]) == [None, 2]


def test_a_large_batch_keeps_its_order_and_waits_for_a_busy_server(mock: MockServer) -> None:
    mock.failures = [503]
    totals = RewriteReward(mock.url)(completions=["x" * n for n in range(600)], task_id=["a"] * 600)
    assert totals == list(range(600))


def test_long_thoughts_are_sent_within_the_limit_on_a_body(mock: MockServer) -> None:
    totals = RewriteReward(mock.url)(completions=["x" * 100_000] * 64, task_id=["a"] * 64)
    assert totals == [100_000] * 64
    assert max(len(json.dumps(request)) for request in mock.requests) < 4 << 20


def test_a_thought_that_the_prompt_opened_stays_open(mock: MockServer) -> None:
    RewriteReward(mock.url)(prompts=["Go.<think>\n"], completions=["SELECT 1"], task_id=["a"])
    assert mock.requests[0]["submissions"][0]["rewritten_query"] == "<think>SELECT 1"


@pytest.mark.parametrize("failures", [[500], [503, 503]])
def test_a_fault_is_never_a_score(mock: MockServer, failures: list[int]) -> None:
    mock.failures = list(failures)
    with pytest.raises(RuntimeError, match=f'status {failures[0]}: "broken"'):
        RewriteReward(mock.url, retries=1)(completions=["SELECT 1"], task_id=["a"])


def test_an_absent_server_is_named() -> None:
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        reward = RewriteReward(f"http://127.0.0.1:{not_listening.getsockname()[1]}", retries=0)
        with pytest.raises(RuntimeError, match="is `queryarena serve` running"):
            reward(completions=["SELECT 1"], task_id=["a"])
