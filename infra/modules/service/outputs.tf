output "task_definition_arn" {
  description = "The current revision."
  value       = aws_ecs_task_definition.this.arn
}

output "image_tag" {
  description = "The tag in the current revision."
  value       = reverse(split(":", jsondecode(aws_ecs_task_definition.this.container_definitions)[0].image))[0]
}

output "log_group" {
  description = "Where its logs go."
  value       = aws_cloudwatch_log_group.this.name
}

output "granted" {
  description = "What its tasks are given, for tests and audits."
  value = {
    container      = jsondecode(aws_ecs_task_definition.this.container_definitions)[0]
    task_role_arn  = aws_ecs_task_definition.this.task_role_arn
    policies       = { for role, policy in aws_iam_role_policy.this : role => jsondecode(policy.policy).Statement }
    network        = one(aws_ecs_service.this[*].network_configuration[0])
    load_balancers = flatten(aws_ecs_service.this[*].load_balancer)
  }
}
