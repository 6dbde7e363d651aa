import json
from dataclasses import replace

import pytest
from sqlmodel import update

from cubemark.platform import LEADERBOARD_SERVICES
from cubemark_generation.runs.rescoring import rescore
from cubemark_generation.tables import AttemptRow
from cubemark_runtime.clients.voting import VotingClient
from tests.support.fake_providers import Answer
from tests.support.labs import BROKEN, GOOD, PROGRAM, asked_for, write_suite


def test_a_repair_is_told_the_error_and_its_line_and_each_attempt_is_kept(run, reports, fake, tmp_path):
    fake.script(BROKEN)

    [found] = run(write_suite(tmp_path, 1)).runs

    [sample] = reports.detail(found.id).samples
    first, second = reports.attempts(sample.id)
    assert (sample.outcome, sample.calls, sample.usage.output) == ("succeeded", 2, 40)
    assert (first.failure, first.reply.text, second.failure) == ("runtime_error", BROKEN.text, None)
    assert "line 2" in first.error.lower()
    assert first.error in fake.requests[1].user
    assert second.reply.sent == fake.requests[1].body


@pytest.mark.parametrize(
    ("reply", "failure"),
    [
        ("I would rather describe it in words.", "no_program"),
        ("block(1, 1, 1, 'stone');", "too_few_blocks"),
        ("box(0, 0, 0, 40, 40, 40, 'stone');", "too_many_blocks"),
        (
            json.dumps({"tool": "voxel.exec", "input": {"code": PROGRAM, "gridSize": 256, "palette": "simple"}}),
            "wrong_settings",
        ),
    ],
)
def test_a_sample_that_never_passes_is_a_named_failure(run, reports, fake, tmp_path, reply, failure):
    fake.default = Answer(reply)

    report = run(write_suite(tmp_path, 1, attempts=2, block_limit=5000))

    [sample] = reports.detail(report.runs[0].id).samples
    assert (sample.outcome, sample.failure, sample.calls, report.stop_reason) == ("invalid", failure, 2, None)


def test_each_way_of_ending_is_counted_apart_on_the_leaderboard(run, runtime, fake, tmp_path):
    answers = [GOOD, BROKEN, replace(GOOD, ending="cut_off"), Answer("No.", ending="refused"), Answer("")]
    fake.default = lambda request: answers[asked_for(request)]

    run(write_suite(tmp_path, 5, attempts=2))

    [row] = runtime.client(VotingClient).leaderboard("shapes").rows
    assert row.outcomes == dict.fromkeys(["succeeded", "invalid", "cut_off", "refused", "empty"], 1) | {
        "context_overflow": 0
    }
    assert sorted(map(asked_for, fake.requests)) == [0, 1, 1, 2, 3, 4, 4]


def test_rescoring_calls_no_model_and_reproduces_random_builds(run, runtime, fake, tmp_path):
    fake.default = Answer(PROGRAM + "for (let i = 0; i < 9; i++) block(rng() * 64, 20, Math.random() * 64, 'dirt');")
    [found] = run(write_suite(tmp_path, 2)).runs

    assert list(rescore(runtime, found.id)) == [False, False]
    assert len(fake.requests) == 2


def test_a_changed_verdict_reaches_the_leaderboard(platform, run, runtime, reports, fake, tmp_path):
    [found] = run(write_suite(tmp_path, 1)).runs
    [attempt] = reports.attempts(reports.detail(found.id).samples[0].id)
    with runtime.database.begin() as transaction:
        transaction.execute(update(AttemptRow).values(reply=attempt.reply.model_dump() | {"text": BROKEN.text}))

    assert list(rescore(runtime, found.id)) == [True]

    platform.worker(*LEADERBOARD_SERVICES).drain()
    assert runtime.client(VotingClient).leaderboard("shapes").rows[0].failure_rate == 1
    assert len(fake.requests) == 1
