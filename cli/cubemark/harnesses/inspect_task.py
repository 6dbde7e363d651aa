"""`inspect eval cubemark/suite -T name=SUITE`. Inspect imports this through an entry point whenever it starts."""

from inspect_ai import Task, task
from inspect_ai.scorer import Metric, SampleScore, Value, mean, metric, stderr


@task
def suite(name: str, vision: bool = True) -> Task:
    """A Cubemark suite, with the prompts, tools and scores of `cubemark run`.

    Args:
        name: A name from `cubemark suites`, or the path of a suite file.
        vision: False withholds a scene's screenshot tool.
    """
    from cubemark.harnesses.inspect_suites import make_task

    return make_task(str(name), vision)


@metric
def score() -> Metric:
    """The leaderboard's score: the mean over the tasks that count."""

    def compute(scores: list[SampleScore]) -> Value:
        return mean()(_counted(scores))  # type: ignore[arg-type]

    return compute


@metric
def clustered_stderr() -> Metric:
    """The score's standard error, where tasks that are not independent, such as one trajectory's, are a cluster."""

    def compute(scores: list[SampleScore]) -> Value:
        return stderr(cluster="cluster")(_counted(scores))  # type: ignore[arg-type]

    return compute


def _counted(scores: list[SampleScore]) -> list[SampleScore]:
    return [each for each in scores if (each.sample_metadata or {}).get("counted")] or scores
