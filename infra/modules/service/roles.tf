# Fargate uses the `start` role to pull the image, read the secrets and send the logs. The container has only `run`.

locals {
  start_permissions = concat(
    [
      { actions = ["ecr:GetAuthorizationToken"], resources = ["*"] }, # it takes no resource
      {
        actions   = ["ecr:BatchCheckLayerAvailability", "ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"]
        resources = [var.image.repository.arn]
      },
      { actions = ["logs:CreateLogStream", "logs:PutLogEvents"], resources = ["${aws_cloudwatch_log_group.this.arn}:*"] },
    ],
    length(var.secrets) > 0 ? [{ actions = ["secretsmanager:GetSecretValue"], resources = values(var.secrets) }] : [],
  )
  permissions = { start = local.start_permissions, run = var.permissions }
}

resource "aws_iam_role" "this" {
  for_each = toset(length(var.permissions) > 0 ? ["start", "run"] : ["start"])

  name = "${local.full_name}-${each.key}"

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "ecs-tasks.amazonaws.com" }
      Action    = "sts:AssumeRole"
      Condition = { StringEquals = { "aws:SourceAccount" = var.platform.account } }
    }]
  })
}

resource "aws_iam_role_policy" "this" {
  for_each = aws_iam_role.this

  name = each.key
  role = each.value.name

  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [for allowed in local.permissions[each.key] : { Effect = "Allow", Action = allowed.actions, Resource = allowed.resources }]
  })
}
