"""Deploys Cubemark to AWS, or opens a shell there. `make deploy` and `make console` run this."""

import argparse
import base64
import json
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from cubemark_runtime.topology import SERVICES
from cubemark_schema.errors import BadInput, CubemarkError

INFRA = Path(__file__).resolve().parent
TAGS_FILE = INFRA / "images.auto.tfvars.json"
IMAGES = (*SERVICES, "cli")
TASK_SECONDS = 3600
"""How long a migration is waited for, and how long a console lasts."""
_POLL_SECONDS = 2


def deploy(services: Sequence[str], ask: bool) -> None:
    """No service changes until its image is pushed and the tables are migrated, so a failure can simply be retried."""
    _require("terraform", "docker")
    _terraform("init", "-input=false")
    tag = datetime.now(UTC).strftime("%Y%m%d-%H%M%S")
    tags = next_tags(_outputs().get("image_tags", {}), services, tag)
    apply = ("apply", "-compact-warnings", f"-var=image_tags={json.dumps(tags)}", *([] if ask else ["-auto-approve"]))

    if not set(IMAGES) <= set(_outputs().get("repositories", {})):
        _say("Making the image repositories")
        _terraform(*apply, "-target=aws_ecr_repository.this")
    repositories = _outputs()["repositories"]
    _publish({image: f"{repositories[image]}:{tag}" for image in IMAGES if tags[image] == tag})

    _say("Preparing the migration")
    _terraform(*apply, "-target=terraform_data.cli_task")
    _say("Migrating")
    migrate(_outputs()["cli_task"])

    _say("Deploying")
    _terraform(*apply)
    TAGS_FILE.write_text(json.dumps({"image_tags": tags}, indent=2) + "\n")
    _say(f"Cubemark is at {_outputs()['url']}")


def next_tags(deployed: Mapping[str, str], services: Sequence[str], tag: str) -> dict[str, str]:
    """`cli` is always new, because it runs the migration."""
    if unknown := sorted(set(services) - set(SERVICES)):
        raise BadInput(f"There is no service {unknown[0]}. Choose from {', '.join(SERVICES)}.")
    tags = {**deployed, **dict.fromkeys((*(services or SERVICES), "cli"), tag)}
    if missing := [image for image in IMAGES if image not in tags]:
        raise BadInput(f"Not yet deployed: {', '.join(missing)}. Run `make deploy` once with no service named.")
    return tags


def migrate(task: Mapping[str, Any]) -> None:
    ecs = boto3.client("ecs", task["region"])
    arn = _start(ecs, task)
    deadline = time.monotonic() + TASK_SECONDS
    while (state := _describe(ecs, task, arn)).get("lastStatus") != "STOPPED" and time.monotonic() < deadline:
        continue
    # A container that never started has no exit code.
    if [container.get("exitCode") for container in state.get("containers", ())] != [0]:
        raise CubemarkError(
            f"The migration did not succeed ({state.get('stoppedReason') or 'it has not ended'}). No service was "
            f"changed. Read why with `aws logs tail {task['log_group']} --region {task['region']}`."
        )


def console() -> None:
    _require("terraform", "aws", "session-manager-plugin")
    if not (task := _outputs().get("cli_task")):
        raise BadInput("Nothing is deployed from here. Run `make deploy` first.")
    ecs = boto3.client("ecs", task["region"])
    waiting = {"containerOverrides": [{"name": "cli", "command": ["sleep", str(TASK_SECONDS)]}]}
    arn = _start(ecs, task, overrides=waiting, enableExecuteCommand=True)
    try:
        _say("Starting a task, which takes about a minute")
        while not _takes_commands(state := _describe(ecs, task, arn)):
            if state.get("lastStatus") == "STOPPED":
                raise CubemarkError(f"The task stopped: {state.get('stoppedReason')}.")
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is now for the remote shell
        place = ("--region", task["region"], "--cluster", task["cluster"], "--task", arn)
        _run("aws", "ecs", "execute-command", *place, "--interactive", "--command", "bash")
    finally:
        ecs.stop_task(cluster=task["cluster"], task=arn)


def _publish(references: Mapping[str, str]) -> None:
    for image, reference in references.items():
        _say(f"Building {image}")
        source = (f"--file={INFRA / 'Dockerfile'}", f"--build-arg=SERVICE={image}", str(INFRA.parent))
        # With attestations, a push writes several manifests under one tag, which an immutable tag refuses.
        _run("docker", "build", "--platform=linux/amd64", "--provenance=false", f"--tag={reference}", *source)
    registry = references["cli"].partition("/")[0]  # ACCOUNT.dkr.ecr.REGION.amazonaws.com
    [granted] = boto3.client("ecr", registry.split(".")[3]).get_authorization_token()["authorizationData"]
    user, _, password = base64.b64decode(granted["authorizationToken"]).decode().partition(":")
    _run("docker", "login", f"--username={user}", "--password-stdin", registry, input=password)
    for reference in references.values():
        _run("docker", "push", reference)


def _start(ecs: Any, task: Mapping[str, Any], **more: object) -> str:
    network = {"subnets": task["subnets"], "securityGroups": [task["security_group"]]}
    answer = ecs.run_task(
        cluster=task["cluster"],
        taskDefinition=task["task_definition"],
        launchType="FARGATE",
        networkConfiguration={"awsvpcConfiguration": network},
        **more,
    )
    if not answer["tasks"]:
        raise CubemarkError(f"ECS started no task: {answer['failures'][0]['reason']}. Try again.")
    return str(answer["tasks"][0]["taskArn"])


def _describe(ecs: Any, task: Mapping[str, Any], arn: str) -> dict[str, Any]:
    """After a pause. Empty at first, if ECS does not list the task yet."""
    time.sleep(_POLL_SECONDS)
    return next(iter(ecs.describe_tasks(cluster=task["cluster"], tasks=[arn])["tasks"]), {})


def _takes_commands(state: Mapping[str, Any]) -> bool:
    agents = (agent for container in state.get("containers", ()) for agent in container.get("managedAgents", ()))
    return any(agent.get("lastStatus") == "RUNNING" for agent in agents)


def _outputs() -> dict[str, Any]:
    found = json.loads(_terraform("output", "-json", stdout=subprocess.PIPE))
    return {name: output["value"] for name, output in found.items()}


def _terraform(*arguments: str, **options: Any) -> str:
    return _run("terraform", *arguments, cwd=INFRA, **options)


def _run(*command: str, **options: Any) -> str:
    # Not subprocess.run, which kills on Ctrl-C: Terraform needs time to save its state.
    given = options.pop("input", None)
    with subprocess.Popen(command, text=True, stdin=subprocess.PIPE if given else None, **options) as process:
        try:
            output, _ = process.communicate(given)
        finally:
            process.wait()
    if process.returncode:
        raise CubemarkError(f"`{command[0]} {command[1]}` failed, as it says above. Mend that and run this again.")
    return str(output or "")


def _require(*programs: str) -> None:
    if missing := [program for program in programs if not shutil.which(program)]:
        raise CubemarkError(f"This needs {' and '.join(missing)} on PATH. docs/deployment.md lists what to install.")


def _say(step: str) -> None:
    print(f"\n== {step}", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    deploying = commands.add_parser("deploy", help="build, push, migrate and apply")
    deploying.add_argument("services", nargs="*", metavar="SERVICE", help="by default, all of them")
    deploying.add_argument("--yes", action="store_true", help="apply without asking")
    commands.add_parser("console", help="open a shell that has the `cubemark` command")
    arguments = parser.parse_args()
    try:
        if arguments.command == "console":
            console()
        else:
            deploy(arguments.services, ask=not arguments.yes)
    except (CubemarkError, BotoCoreError, ClientError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_code", 1))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run it again to carry on.")


if __name__ == "__main__":
    main()
