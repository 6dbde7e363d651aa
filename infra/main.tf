# What services.yaml says that each service needs, turned into its variables, secrets and permissions.

data "aws_caller_identity" "this" {}

locals {
  account            = data.aws_caller_identity.this.account_id
  port               = 8000
  backup_days        = 14
  max_database_units = 8

  services = yamldecode(file("${path.module}/services.yaml"))
  workers  = { for name, needs in local.services : name => needs if needs.job_threads > 0 }
  routed   = [for name, needs in local.services : name if length(needs.paths) > 0 || name == "web"]

  # The `cubemark` command hosts the services that it calls, so it needs what generation does, and no addresses.
  programs = merge(local.services, { cli = merge(local.services.generation, { calls = [] }) })
  images   = keys(local.programs)

  own_secrets = ["SECRET", "WEB_SECRET", "SERVICE_TOKEN", "SANDBOX_TOKEN", "DATABASE_PASSWORD"]

  environment = {
    for name, needs in local.programs : name => merge(
      name == "sandbox" ? merge(local.sandbox_limits, {
        # A hash is no secret, so the sandbox needs no way to Secrets Manager.
        CUBEMARK_SANDBOX_TOKEN_HASH = nonsensitive(sha256(random_password.this["SANDBOX_TOKEN"].result))
      }) : var.settings,
      {
        for callee in needs.calls :
        "CUBEMARK_${upper(callee)}_URL" => "http://${callee}.${var.name}.internal:${local.port}"
      },
      contains(local.routed, name) ? {
        CUBEMARK_TRUSTED_PROXIES = join(",", [for subnet in local.subnets : subnet.cidr if subnet.tier == "public"])
      } : {},
      needs.database ? {
        CUBEMARK_DATABASE_URL = "postgresql://cubemark@${aws_rds_cluster.this.endpoint}:5432/cubemark?sslmode=require"
        CUBEMARK_QUEUE_URL    = "https://sqs.${var.region}.amazonaws.com/${local.account}/${var.name}"
        AWS_REGION            = var.region
      } : {},
      needs.database && local.is_small ? { CUBEMARK_DATABASE_PAUSES = "on" } : {},
      needs.blobs ? { CUBEMARK_BLOBS_URL = "s3://${aws_s3_bucket.blobs.bucket}" } : {},
    )
  }

  secrets = {
    for name, needs in local.programs : name => merge(
      {
        for secret in concat(needs.secrets, needs.database ? ["DATABASE_PASSWORD"] : []) :
        "CUBEMARK_${secret}" => aws_secretsmanager_secret_version.this[secret].secret_id if secret != "SANDBOX_TOKEN_HASH"
      },
      needs.calls_models ? var.provider_keys : {},
    )
  }

  # Without ListBucket, S3 calls a missing key forbidden.
  use_blobs = {
    actions   = ["s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:ListBucket"]
    resources = [aws_s3_bucket.blobs.arn, "${aws_s3_bucket.blobs.arn}/*"]
  }

  # While the database may pause, a job's own service may be resting, so whoever queues a job announces it.
  shared_queues = [for queue in values(aws_sqs_queue.jobs) : queue.arn if local.is_small]

  queue_actions = ["sqs:SendMessage", "sqs:ReceiveMessage", "sqs:ChangeMessageVisibility", "sqs:DeleteMessage"]

  platform = {
    name      = var.name
    region    = var.region
    account   = local.account
    cluster   = aws_ecs_cluster.this.name
    port      = local.port
    max_tasks = var.max_tasks
  }
}

resource "aws_ecs_cluster" "this" {
  name = var.name

  configuration {
    execute_command_configuration {
      logging = "NONE" # `cubemark keys create` prints a key
    }
  }
}

# Done when a task that starts can reach all that it needs.
resource "terraform_data" "network" {
  depends_on = [
    aws_route.out,
    aws_route_table_association.this,
    aws_vpc_endpoint.interface,
    aws_vpc_endpoint.s3,
    aws_vpc_security_group_ingress_rule.link,
    aws_vpc_security_group_egress_rule.link,
    aws_vpc_security_group_egress_rule.internet,
    aws_vpc_security_group_egress_rule.image_layers,
    aws_rds_cluster_instance.this,
  ]
}

module "server" {
  source   = "./modules/service"
  for_each = local.services

  role              = "server"
  name              = each.key
  platform          = local.platform
  image             = { repository = aws_ecr_repository.this[each.key], tag = var.image_tags[each.key] }
  command           = ["serve", each.key, "--host", "0.0.0.0"]
  size              = local.sizes[var.size][each.key]
  environment       = local.environment[each.key]
  secrets           = local.secrets[each.key]
  subnet_ids        = local.subnet_ids[each.key == "sandbox" ? "isolated" : "private"]
  security_group_id = aws_security_group.this[each.key].id
  namespace_id      = aws_service_discovery_private_dns_namespace.this.id
  target_group_arns = contains(local.routed, each.key) ? [aws_lb_target_group.this[each.key].arn] : []

  permissions = concat(
    each.value.blobs ? [local.use_blobs] : [],
    each.value.job_threads > 0 ? [{ actions = ["sqs:SendMessage"], resources = distinct(concat([aws_sqs_queue.jobs[each.key].arn], local.shared_queues)) }] : [],
  )

  # ECS refuses a target group that no rule leads to yet.
  depends_on = [terraform_data.network, aws_lb_listener_rule.forward]
}

module "worker" {
  source   = "./modules/service"
  for_each = local.workers

  role              = "worker"
  name              = "${each.key}-worker"
  platform          = local.platform
  image             = { repository = aws_ecr_repository.this[each.key], tag = var.image_tags[each.key] }
  command           = ["work", each.key, "--host", "0.0.0.0"]
  size              = local.sizes.standard[each.key]
  environment       = local.environment[each.key]
  secrets           = local.secrets[each.key]
  subnet_ids        = local.subnet_ids.private
  security_group_id = aws_security_group.this[each.key].id
  queue             = { name = aws_sqs_queue.jobs[each.key].name, jobs_per_task = each.value.job_threads }

  permissions = concat(
    each.value.blobs ? [local.use_blobs] : [],
    [
      { actions = local.queue_actions, resources = [aws_sqs_queue.jobs[each.key].arn] },
      { actions = ["sqs:SendMessage"], resources = concat([aws_sqs_queue.dead[each.key].arn], local.shared_queues) },
    ],
    each.value.calls_models ? [{
      actions   = ["ecs:GetTaskProtection", "ecs:UpdateTaskProtection"]
      resources = ["arn:aws:ecs:${var.region}:${local.account}:task/${aws_ecs_cluster.this.name}/*"]
    }] : [],
  )

  depends_on = [terraform_data.network]
}

module "cli" {
  source = "./modules/service"

  role              = "task"
  name              = "cli"
  platform          = local.platform
  image             = { repository = aws_ecr_repository.this["cli"], tag = var.image_tags["cli"] }
  command           = ["cubemark", "migrate"]
  size              = { cpu = 1024, memory = 4096 }
  environment       = local.environment.cli
  secrets           = local.secrets.cli
  subnet_ids        = local.subnet_ids.private
  security_group_id = aws_security_group.this["cli"].id

  permissions = [
    local.use_blobs,
    {
      # `cubemark doctor` reads a queue's attributes to see that it exists.
      actions   = concat(local.queue_actions, ["sqs:GetQueueAttributes"])
      resources = concat(values(aws_sqs_queue.jobs)[*].arn, values(aws_sqs_queue.dead)[*].arn)
    },
    {
      # For ECS Exec. These actions take no resource.
      actions   = [for action in ["CreateControl", "CreateData", "OpenControl", "OpenData"] : "ssmmessages:${action}Channel"]
      resources = ["*"]
    },
  ]
}

# `make deploy` applies this alone and migrates, before it changes any service.
resource "terraform_data" "cli_task" {
  input = {
    region          = var.region
    cluster         = aws_ecs_cluster.this.name
    task_definition = module.cli.task_definition_arn
    subnets         = local.subnet_ids.private
    security_group  = aws_security_group.this["cli"].id
    log_group       = module.cli.log_group
  }

  depends_on = [terraform_data.network, module.cli]
}
