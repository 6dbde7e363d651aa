import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_models import events
from cubemark_models.events import read_events


@given(
    st.lists(st.text(), min_size=1),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
    st.integers(1, 40),
)
def test_events_do_not_depend_on_how_the_bytes_arrive(texts, newline, mark, size):
    sent = [{"text": text} for text in texts]
    lines = [line for one in sent for line in (": ping", "", f"data:{json.dumps(one, ensure_ascii=False)}", "")]
    data = (mark + newline.join(lines)).encode()

    assert list(read_events(data[start : start + size] for start in range(0, len(data), size))) == sent


def test_an_event_may_span_lines_and_nothing_is_read_after_done():
    assert list(read_events([b'data: {"a":\ndata: 1}\n\ndata: [DONE]\n\ndata: junk\n\n'])) == [{"a": 1}, events.DONE]


def test_a_document_may_follow_the_blank_lines_that_kept_its_connection_open():
    assert list(read_events([b"\n  \n"] * 5 + [b'{"a"', b": 1}"])) == [{"a": 1}]


def test_a_line_without_end_is_refused(monkeypatch):
    monkeypatch.setattr(events, "MAX_EVENT_BYTES", 100)

    with pytest.raises(ValueError, match="too large"):
        list(read_events([b"data: " * 10] * 10))
