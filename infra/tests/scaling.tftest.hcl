mock_provider "aws" {
  source = "./tests/mocks"
}

variables {
  name              = "generation"
  platform          = { name = "cubemark", region = "eu-west-1", account = "123456789012", cluster = "cubemark", port = 8000, max_tasks = 3 }
  image             = { repository = { arn = "arn:aws:ecr:eu-west-1:123456789012:repository/a", repository_url = "a" }, tag = "a" }
  command           = []
  size              = { cpu = 256, memory = 512 }
  environment       = {}
  secrets           = {}
  permissions       = []
  subnet_ids        = ["subnet-a"]
  security_group_id = "sg-a"
}

run "a_worker_follows_its_queue_down_to_zero" {
  module {
    source = "./modules/service"
  }

  variables {
    role  = "worker"
    queue = { name = "cubemark-generation", jobs_per_task = 4 }
  }

  assert {
    condition     = aws_appautoscaling_target.this[0].min_capacity == 0 && aws_ecs_service.this[0].desired_count == 0
    error_message = "A worker must cost nothing while there is no work."
  }

  assert {
    condition = [
      for depth in [1, 4, 5, 8, 9, 1000] : one([
        for step in aws_appautoscaling_policy.queue["busy"].step_scaling_policy_configuration[0].step_adjustment : step.scaling_adjustment
        if depth - aws_cloudwatch_metric_alarm.queue["busy"].threshold >= tonumber(step.metric_interval_lower_bound)
        && depth - aws_cloudwatch_metric_alarm.queue["busy"].threshold < tonumber(coalesce(step.metric_interval_upper_bound, 1e9))
      ])
    ] == [1, 1, 2, 2, 3, 3]
    error_message = "There must be a task for every four jobs, from the first job up to max_tasks."
  }

  assert {
    condition     = one(aws_appautoscaling_policy.queue["idle"].step_scaling_policy_configuration[0].step_adjustment).scaling_adjustment == 0
    error_message = "An idle worker must go to zero."
  }

  assert {
    condition = anytrue([
      for query in aws_cloudwatch_metric_alarm.queue["idle"].metric_query :
      try(query.metric[0].metric_name, "") == "ApproximateNumberOfMessagesNotVisible"
      && strcontains(one([for sum in aws_cloudwatch_metric_alarm.queue["idle"].metric_query : sum.expression if sum.id == "depth"]), query.id)
    ])
    error_message = "A worker with a job in hand is not idle."
  }
}

run "a_server_follows_its_load_down_to_one" {
  module {
    source = "./modules/service"
  }

  variables {
    role         = "server"
    namespace_id = "ns-a"
  }

  assert {
    condition     = aws_appautoscaling_target.this[0].min_capacity == 1 && length(aws_appautoscaling_policy.load) == 1 && length(aws_appautoscaling_policy.queue) == 0
    error_message = "A server must always be up, and scale on its load."
  }

  assert {
    condition     = aws_service_discovery_service.this[0].health_check_custom_config[0].failure_threshold == 1
    error_message = "Other services must find only the tasks that are healthy."
  }
}
