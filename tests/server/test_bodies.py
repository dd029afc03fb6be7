"""A JSON body cannot cost much more than its size, whatever is wrong with it."""

import json

import psutil
import pytest
from pydantic import ValidationError

from billsift.server import bodies

MANY = 30_000
KEYS = {f"k{number}": 0 for number in range(MANY)}
FAULTY = [
    (bodies.Split, {"parts": [[]] * MANY}),
    (bodies.Split, {"parts": [["x"] * 2000] * 20}),
    (bodies.Verdict, {"state": "held", "accept": [0] * MANY}),
    (bodies.Correction, {"field": "total", "box": ["x"] * MANY}),
    (bodies.LineItems, {"items": [0] * 20_000}),
    (bodies.LineItems, {"items": [{"typed": KEYS}]}),
    (bodies.SignIn, KEYS),
    (bodies.NewExport, KEYS),
]


@pytest.mark.parametrize(("body", "sent"), FAULTY)
def test_a_body_of_many_faults_gives_few_errors(body, sent):
    with pytest.raises(ValidationError) as raised:
        body.model_validate({"version": 1} | sent)
    assert raised.value.error_count() <= 3


@pytest.mark.parametrize(
    ("action", "sent", "status"),
    [
        ("split", {"parts": [[]] * 1_000_000}, 413),
        ("split", {"parts": [[page] for page in range(1, 2001)]}, 404),
        ("line-items", {"items": [0] * 1_500_000}, 422),
        ("line-items", {"items": [], "k" * 4_000_000: 0}, 422),
        ("line-items", {"items": [{"typed": {"k" * 4_000_000: ""}}]}, 422),
        ("undo", {"event": 1, "\ud800": 0}, 422),
        ("line-items", {"items": [{"description": "Rope", "amount": "1.00"}] * 20_000}, 404),
    ],
)
def test_a_large_body_gets_a_short_answer_in_little_memory(served, action, sent, status):
    server = psutil.Process(served.process.pid)
    before = server.memory_info().rss
    content = json.dumps({"version": 1} | sent)
    answer = served.http.post(
        f"/api/invoices/999999/{action}", content=content, headers={"content-type": "application/json"}
    )
    assert (answer.status_code, len(answer.content) < 1000) == (status, True)
    assert server.memory_info().rss - before < 150 * 10**6
