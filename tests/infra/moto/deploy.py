"""Runs inside a network namespace that has only loopback: `deploy.py INFRA`.

It starts moto, deploys as `make deploy` does, and writes what moto then holds to INFRA/found.json.
"""

import json
import logging
import os
import subprocess
import sys
from pathlib import Path

import boto3
from moto.server import ThreadedMotoServer


def survey():
    ecs, balancing = boto3.client("ecs"), boto3.client("elbv2")
    arns = ecs.list_services(cluster="cubemark")["serviceArns"]
    services = [ecs.describe_services(cluster="cubemark", services=[arn])["services"][0] for arn in arns]
    [balancer] = balancing.describe_load_balancers()["LoadBalancers"]
    [listener] = balancing.describe_listeners(LoadBalancerArn=balancer["LoadBalancerArn"])["Listeners"]
    return {
        "tasks": {
            service["serviceName"]: ecs.describe_task_definition(taskDefinition=service["taskDefinition"])[
                "taskDefinition"
            ]
            for service in services
        },
        "targets": {
            target["targetGroupArn"]: service["serviceName"]
            for service in services
            for target in service["loadBalancers"]
        },
        "rules": balancing.describe_rules(ListenerArn=listener["ListenerArn"], PageSize=100)["Rules"],
        "queues": boto3.client("sqs").list_queues()["QueueUrls"],
        "secrets": [secret["ARN"] for secret in boto3.client("secretsmanager").list_secrets()["SecretList"]],
        "migrations": ecs.list_tasks(cluster="cubemark")["taskArns"],
    }


def main(infra):
    assert not Path("/proc/net/route").read_text().splitlines()[1:], "run this under `unshare --net`"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    ThreadedMotoServer("127.0.0.1", int(os.environ["AWS_ENDPOINT_URL"].rpartition(":")[2]), verbose=False).start()
    zone = boto3.client("route53").create_hosted_zone(Name="example.org", CallerReference="test")["HostedZone"]["Id"]
    example = (infra / "example.tfvars").read_text()
    (infra / "terraform.tfvars").write_text(example.replace("Z0123456789EXAMPLE", zone.rpartition("/")[2]))
    subprocess.run([sys.executable, infra / "deploy.py", "deploy", "--yes"], check=True)
    (infra / "found.json").write_text(json.dumps(survey(), default=str))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
