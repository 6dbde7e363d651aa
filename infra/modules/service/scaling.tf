resource "aws_appautoscaling_target" "this" {
  count = local.is_kept ? 1 : 0

  service_namespace  = "ecs"
  scalable_dimension = "ecs:service:DesiredCount"
  resource_id        = "service/${var.platform.cluster}/${aws_ecs_service.this[0].name}"
  min_capacity       = local.is_server ? 1 : 0
  max_capacity       = var.platform.max_tasks
}

resource "aws_appautoscaling_policy" "load" {
  count = local.is_server ? 1 : 0

  name               = "${local.full_name}-load"
  policy_type        = "TargetTrackingScaling"
  service_namespace  = aws_appautoscaling_target.this[0].service_namespace
  scalable_dimension = aws_appautoscaling_target.this[0].scalable_dimension
  resource_id        = aws_appautoscaling_target.this[0].resource_id

  target_tracking_scaling_policy_configuration {
    target_value       = 60
    scale_out_cooldown = 60
    scale_in_cooldown  = 300

    predefined_metric_specification {
      predefined_metric_type = "ECSServiceAverageCPUUtilization"
    }
  }
}

# A worker has as many tasks as its queue's depth calls for, and none after a quarter of an hour of nothing.
# The depth includes jobs in hand: a run that takes hours is one message, which is not visible while it lasts.
locals {
  depth_metrics = {
    waiting = "ApproximateNumberOfMessagesVisible"
    in_hand = "ApproximateNumberOfMessagesNotVisible"
    delayed = "ApproximateNumberOfMessagesDelayed"
  }

  # A step's bounds are measured from the alarm's threshold, which is one message.
  queue_states = {
    for state, rule in {
      busy = {
        comparison = "GreaterThanOrEqualToThreshold"
        minutes    = 1
        steps = [
          for tasks in range(1, var.platform.max_tasks + 1) : {
            tasks = tasks
            from  = (tasks - 1) * try(var.queue.jobs_per_task, 1)
            to    = tasks < var.platform.max_tasks ? tasks * try(var.queue.jobs_per_task, 1) : null
          }
        ]
      }
      idle = { comparison = "LessThanThreshold", minutes = 15, steps = [{ tasks = 0, from = null, to = 0 }] }
    } : state => rule if local.is_worker
  }
}

resource "aws_appautoscaling_policy" "queue" {
  for_each = local.queue_states

  name               = "${local.full_name}-${each.key}"
  policy_type        = "StepScaling"
  service_namespace  = aws_appautoscaling_target.this[0].service_namespace
  scalable_dimension = aws_appautoscaling_target.this[0].scalable_dimension
  resource_id        = aws_appautoscaling_target.this[0].resource_id

  step_scaling_policy_configuration {
    adjustment_type         = "ExactCapacity"
    metric_aggregation_type = "Maximum"
    cooldown                = 120

    dynamic "step_adjustment" {
      for_each = each.value.steps

      content {
        metric_interval_lower_bound = step_adjustment.value.from
        metric_interval_upper_bound = step_adjustment.value.to
        scaling_adjustment          = step_adjustment.value.tasks
      }
    }
  }
}

resource "aws_cloudwatch_metric_alarm" "queue" {
  for_each = local.queue_states

  alarm_name          = "${local.full_name}-${each.key}"
  alarm_description   = "Scales ${var.name}. It is not a fault."
  comparison_operator = each.value.comparison
  threshold           = 1
  evaluation_periods  = each.value.minutes
  treat_missing_data  = "notBreaching"
  alarm_actions       = [aws_appautoscaling_policy.queue[each.key].arn]

  metric_query {
    id          = "depth"
    expression  = join(" + ", keys(local.depth_metrics))
    return_data = true
  }

  dynamic "metric_query" {
    for_each = local.depth_metrics

    content {
      id = metric_query.key

      metric {
        namespace   = "AWS/SQS"
        metric_name = metric_query.value
        dimensions  = { QueueName = var.queue.name }
        stat        = "Maximum"
        period      = 60
      }
    }
  }
}
