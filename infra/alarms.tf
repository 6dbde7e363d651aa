locals {
  # Each goes off when its metric is at or above the threshold for that many minutes.
  alarms = merge(
    {
      for name, queue in aws_sqs_queue.dead : "${name}-dead-letters" => {
        says       = "A job of ${name} was given up. docs/operations.md says how to list it and try it again."
        metric     = ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "Maximum"]
        dimensions = { QueueName = queue.name }
        threshold  = 1
        minutes    = 1
      }
    },
    {
      # Not a message's age, which also grows while a long run is being worked on.
      for name, queue in aws_sqs_queue.jobs : "${name}-backlog" => {
        says       = "Jobs of ${name} have been waiting for an hour. Read its worker's log, or raise max_tasks."
        metric     = ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "Minimum"]
        dimensions = { QueueName = queue.name }
        threshold  = 1
        minutes    = 60
      }
    },
    {
      for source, says in { Target = "Services are failing requests.", ELB = "A service is not answering." } :
      "${lower(source)}-errors" => {
        says       = "${says} Read the logs under /${var.name}/."
        metric     = ["AWS/ApplicationELB", "HTTPCode_${source}_5XX_Count", "Sum"]
        dimensions = { LoadBalancer = aws_lb.this.arn_suffix }
        threshold  = 3
        minutes    = 3
      }
    },
    {
      database-full = {
        says       = "The database is near its limit of ${local.max_database_units} capacity units."
        metric     = ["AWS/RDS", "ACUUtilization", "Average"]
        dimensions = { DBClusterIdentifier = aws_rds_cluster.this.cluster_identifier }
        threshold  = 90
        minutes    = 15
      }
    },
  )
}

resource "aws_sns_topic" "alarms" {
  name = "${var.name}-alarms"
}

resource "aws_sns_topic_subscription" "email" {
  topic_arn = aws_sns_topic.alarms.arn
  protocol  = "email"
  endpoint  = var.alarm_email
}

resource "aws_cloudwatch_metric_alarm" "this" {
  for_each = local.alarms

  alarm_name          = "${var.name}-${each.key}"
  alarm_description   = each.value.says
  namespace           = each.value.metric[0]
  metric_name         = each.value.metric[1]
  statistic           = each.value.metric[2]
  dimensions          = each.value.dimensions
  comparison_operator = "GreaterThanOrEqualToThreshold"
  threshold           = each.value.threshold
  period              = 60
  evaluation_periods  = each.value.minutes
  treat_missing_data  = "notBreaching"
  alarm_actions       = [aws_sns_topic.alarms.arn]
}
