"""A suite as a task folder for lm-eval's `--include_path`. The folder's code uses only the public `load_suite`."""

from pathlib import Path

import yaml

from cubemark.outputs import check_folder, write_folder
from cubemark.suites import load_suite
from cubemark_generation import local as generation
from cubemark_schema.errors import BadInput
from cubemark_schema.tracks import track_named

_FUNCTIONS = '''\
"""Written by `cubemark suites lm-eval`, for the tasks in this folder."""

from functools import cache

import datasets

import cubemark

load_suite = cache(cubemark.load_suite)


def documents(suite, fingerprint, **_metadata):
    if load_suite(suite).fingerprint != fingerprint:
        raise ValueError(f"{suite} has changed. Write this folder again with `cubemark suites lm-eval`.")
    rows = [{"id": task.id, "suite": suite, "prompt": task.messages[-1]["content"]} for task in load_suite(suite)]
    return {"test": datasets.Dataset.from_list(rows)}


def scores(document, replies):
    """`score` is the leaderboard's, which leaves out a grid suite's shortest histories. `score_all` has every task."""
    suite = load_suite(document["suite"])
    score = suite.score(document["id"], replies[0]).score
    return {"score_all": score, **({"score": score} if suite[document["id"]].counted else {})}
'''

_TASK = """\
{plain}custom_dataset: !function cubemark_tasks.documents
process_results: !function cubemark_tasks.scores
metric_list:
- {{metric: score, aggregation: {mean}, higher_is_better: true}}
- {{metric: score_all, aggregation: {mean}, higher_is_better: true}}
"""


def write_task_folder(name_or_file: str, folder: Path, max_tokens: int) -> str:
    """Returns the task's name. One folder can hold the tasks of many suites."""
    check_folder(folder)
    suite = load_suite(name_or_file)
    track = track_named(suite.track)
    if not track.score or track.uses_tools or any(suite.first_prompt(task.id).pictures for task in suite):
        raise BadInput(
            f"lm-eval runs suites that are plain text and scored by a rule, and {suite.name} is not one. "
            f"Use `inspect eval cubemark/suite -T name={name_or_file}`."
        )
    name = f"cubemark_{suite.name.replace('-', '_')}"
    source = str(Path(name_or_file).resolve()) if generation.is_suite_file(name_or_file) else suite.name
    plain = {
        "task": name,
        "output_type": "generate_until",
        "dataset_kwargs": {"suite": source, "fingerprint": suite.fingerprint},
        "test_split": "test",
        "num_fewshot": 0,
        "doc_to_text": "prompt",
        "doc_to_target": "",
        "generation_kwargs": {"until": [], "max_gen_toks": max_tokens},
        "metadata": {"version": suite.fingerprint[:12]},
    }
    # lm-eval's standard error takes tasks to be independent. It gives none for a mean that is not its own.
    independent = len({task.cluster for task in suite}) == len(suite)
    task = _TASK.format(
        plain=yaml.safe_dump(plain, sort_keys=False), mean="mean" if independent else "!function statistics.fmean"
    )
    write_folder(folder, {f"{name}.yaml": task, "cubemark_tasks.py": _FUNCTIONS})
    return name
