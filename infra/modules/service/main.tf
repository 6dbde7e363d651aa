locals {
  full_name = "${var.platform.name}-${var.name}"
  is_server = var.role == "server"
  is_worker = var.role == "worker"
  is_kept   = var.role != "task"

  container = merge(
    {
      name        = var.name
      image       = "${var.image.repository.repository_url}:${var.image.tag}"
      entryPoint  = local.is_kept ? ["python", "-m", "cubemark_runtime"] : ["env"]
      command     = var.command
      essential   = true
      memory      = var.size.memory
      environment = [for name, value in var.environment : { name = name, value = value }]
      secrets     = [for name, arn in var.secrets : { name = name, valueFrom = arn }]
      stopTimeout = local.is_worker ? 120 : 30

      # ECS Exec, which opens the `cli` task, cannot run on a read-only root.
      readonlyRootFilesystem = local.is_kept
      # The volume takes its owner from the image's VOLUME at the same path.
      mountPoints     = [{ sourceVolume = "tmp", containerPath = "/tmp", readOnly = false }]
      linuxParameters = { initProcessEnabled = true, capabilities = { add = [], drop = local.is_kept ? ["ALL"] : [] } }

      logConfiguration = {
        logDriver = "awslogs"
        options = {
          awslogs-group         = aws_cloudwatch_log_group.this.name
          awslogs-region        = var.platform.region
          awslogs-stream-prefix = "task"
        }
      }
    },
    [
      for _ in range(local.is_kept ? 1 : 0) : {
        portMappings = [{ containerPort = var.platform.port }]
        # ECS ignores the image's own HEALTHCHECK.
        healthCheck = { command = ["CMD", "python", "-m", "cubemark_runtime", "check"], timeout = 10, startPeriod = 90 }
      }
    ]...
  )
}

resource "aws_cloudwatch_log_group" "this" {
  name              = "/${var.platform.name}/${var.name}"
  retention_in_days = 30
}

resource "aws_ecs_task_definition" "this" {
  family                   = local.full_name
  requires_compatibilities = ["FARGATE"]
  network_mode             = "awsvpc"
  cpu                      = var.size.cpu
  memory                   = var.size.memory
  execution_role_arn       = aws_iam_role.this["start"].arn
  task_role_arn            = try(aws_iam_role.this["run"].arn, null)
  container_definitions    = jsonencode([local.container])
  skip_destroy             = true # a deployment that fails goes back to the revision before it

  volume {
    name = "tmp"
  }

  depends_on = [aws_iam_role_policy.this]
}

resource "aws_service_discovery_service" "this" {
  count = local.is_server ? 1 : 0

  name          = var.name
  force_destroy = true

  dns_config {
    namespace_id = var.namespace_id

    dns_records {
      type = "A"
      ttl  = 5
    }
  }

  # Lets ECS list only healthy tasks. The provider calls the threshold deprecated, but drops a block without it.
  health_check_custom_config {
    failure_threshold = 1
  }
}

resource "aws_ecs_service" "this" {
  count = local.is_kept ? 1 : 0

  name            = var.name
  cluster         = var.platform.cluster
  task_definition = aws_ecs_task_definition.this.arn
  launch_type     = "FARGATE"
  desired_count   = local.is_server ? 1 : 0
  propagate_tags  = "SERVICE"

  # An old worker stays for as long as its model calls protect it, which can be hours.
  wait_for_steady_state             = local.is_server
  health_check_grace_period_seconds = length(var.target_group_arns) > 0 ? 120 : null

  deployment_circuit_breaker {
    enable   = true
    rollback = true
  }

  network_configuration {
    subnets          = var.subnet_ids
    security_groups  = [var.security_group_id]
    assign_public_ip = false
  }

  dynamic "load_balancer" {
    for_each = var.target_group_arns

    content {
      target_group_arn = load_balancer.value
      container_name   = var.name
      container_port   = var.platform.port
    }
  }

  dynamic "service_registries" {
    for_each = aws_service_discovery_service.this

    content {
      registry_arn = service_registries.value.arn
    }
  }

  lifecycle {
    ignore_changes = [desired_count] # scaling.tf sets it from here on
  }
}
