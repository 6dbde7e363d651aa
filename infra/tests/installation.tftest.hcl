mock_provider "aws" {
  source = "./tests/mocks"
}

variables {
  region        = "eu-west-1"
  domain        = "cubemark.example.org"
  zone_id       = "Z0123456789EXAMPLE"
  alarm_email   = "operator@example.org"
  provider_keys = { OPENAI_API_KEY = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:openai-AbCdEf" }
  settings      = { OPENAI_BASE_URL = "https://models.example.org/v1" }
  image_tags = {
    generation = "a", sandbox = "a", simulation = "a", scoring = "a", export = "a", voting = "b", web = "a", cli = "b"
  }
}

run "the_stores_are_private" {
  assert {
    condition     = !aws_rds_cluster_instance.this.publicly_accessible && aws_db_subnet_group.this.subnet_ids == toset(local.subnet_ids.isolated)
    error_message = "The database must have no public address, and lie in the isolated subnets."
  }

  assert {
    condition = toset([
      for rule in aws_vpc_security_group_ingress_rule.link : rule.referenced_security_group_id
      if rule.security_group_id == aws_security_group.this["database"].id
    ]) == toset([for name in ["generation", "simulation", "scoring", "export", "voting", "cli"] : aws_security_group.this[name].id])
    error_message = "Only the containers that have tables may reach the database."
  }

  assert {
    condition     = aws_rds_cluster.this.storage_encrypted && aws_rds_cluster.this.deletion_protection && !aws_s3_bucket.blobs.force_destroy
    error_message = "Data must be encrypted, and safe from `terraform destroy`."
  }

  assert {
    condition = alltrue([
      for setting in ["block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"] :
      aws_s3_bucket_public_access_block.blobs[setting]
    ])
    error_message = "The bucket must block every kind of public access."
  }
}

run "the_sandbox_has_no_credentials_and_no_way_out" {
  command = plan

  assert {
    condition     = module.server["sandbox"].granted.task_role_arn == null && length(module.server["sandbox"].granted.container.secrets) == 0
    error_message = "The sandbox must have no role and no secret."
  }

  assert {
    condition = { for variable in module.server["sandbox"].granted.container.environment : variable.name => variable.value } == {
      CUBEMARK_SANDBOX_SLOTS      = "2"
      CUBEMARK_SANDBOX_TOKEN_HASH = sha256(aws_secretsmanager_secret_version.this["SANDBOX_TOKEN"].secret_string)
    }
    error_message = "The sandbox must be given the hash of its callers' token, and none of the operator's settings."
  }

  assert {
    condition     = module.server["sandbox"].granted.network.subnets == toset(local.subnet_ids.isolated) && !module.server["sandbox"].granted.network.assign_public_ip
    error_message = "The sandbox must run in the isolated subnets."
  }

  assert {
    condition     = !contains(values(aws_route.out)[*].route_table_id, aws_route_table_association.this["isolated-0"].route_table_id)
    error_message = "The isolated subnets must have no route out."
  }

  assert {
    condition = [
      for rule in concat(values(aws_vpc_security_group_egress_rule.link), values(aws_vpc_security_group_egress_rule.internet)) :
      rule.referenced_security_group_id if rule.security_group_id == aws_security_group.this["sandbox"].id
    ] == [aws_security_group.this["endpoints"].id]
    error_message = "The sandbox may connect only to the endpoints that start it."
  }

  assert {
    condition = [
      for statement in jsondecode(aws_vpc_endpoint.image_layers.policy).Statement : "${statement.Action} ${statement.Resource}"
    ] == ["s3:GetObject arn:aws:s3:::prod-eu-west-1-starport-layer-bucket/*"]
    error_message = "Of S3, the sandbox may only read ECR's layers."
  }

  assert {
    condition     = length(module.server["sandbox"].granted.load_balancers) == 0
    error_message = "The load balancer must not lead to the sandbox."
  }
}

run "each_container_has_only_what_it_needs" {
  command = plan

  assert {
    condition = [
      for name, server in module.server : name if contains(server.granted.container.secrets[*].name, "OPENAI_API_KEY")
    ] == ["generation", "scoring"]
    error_message = "Only the services that call models may hold the providers' keys."
  }

  assert {
    condition     = [for name, server in module.server : name if server.granted.task_role_arn == null] == ["sandbox", "web"]
    error_message = "A service with no stores must have no role."
  }

  assert {
    condition = alltrue(flatten([
      for container in concat(values(module.server), values(module.worker)) : [
        for statement in lookup(container.granted.policies, "run", []) :
        !contains(statement.Resource, "*") && !strcontains(join(" ", statement.Action), "*")
      ]
    ]))
    error_message = "A service's role must name its actions and their resources."
  }

  assert {
    condition = [
      for name, worker in module.worker : name if contains(flatten(worker.granted.policies.run[*].Action), "ecs:UpdateTaskProtection")
    ] == ["generation", "scoring"]
    error_message = "The workers that call models must be able to protect their tasks."
  }

  assert {
    condition = alltrue([
      for container in concat(values(module.server), values(module.worker)) :
      container.granted.container.readonlyRootFilesystem && container.granted.container.linuxParameters.capabilities.drop == ["ALL"]
    ])
    error_message = "Every service must have a read-only root and no capabilities."
  }

  assert {
    condition     = output.image_tags.voting == "b" && endswith(module.worker["voting"].granted.container.image, ":b") && output.image_tags.web == "a"
    error_message = "A service and its worker must follow their own tag."
  }
}

run "the_edge_keeps_only_what_it_is_told_to" {
  command = plan

  assert {
    condition     = aws_cloudfront_cache_policy.as_told.min_ttl == 0 && aws_cloudfront_cache_policy.as_told.default_ttl == 0
    error_message = "CloudFront must obey no-store and private, or it would keep a 202."
  }

  assert {
    condition     = contains(aws_cloudfront_cache_policy.as_told.parameters_in_cache_key_and_forwarded_to_origin[0].headers_config[0].headers[0].items, "Authorization")
    error_message = "A team's key must reach the services, and must tell cached answers apart."
  }

  assert {
    condition     = aws_lb.this.xff_header_processing_mode == "preserve" && aws_lb_listener.https.default_action[0].type == "fixed-response"
    error_message = "The visitor's address must stay last in X-Forwarded-For, so no request may come by another way than CloudFront."
  }

  assert {
    condition     = length(distinct(values(aws_lb_listener_rule.forward)[*].priority)) == length(aws_lb_listener_rule.forward)
    error_message = "Two routes hash to one priority. Change the modulus in load_balancer.tf."
  }
}

run "a_small_installation_idles_for_under_180_dollars" {
  variables {
    size = "small"
  }

  # List prices for us-east-1. The rest is the NAT gateway, the load balancer, a paused database and sundries.
  assert {
    condition = 730 * sum(concat(
      [for size in values(local.sizes.small) : size.cpu / 1024 * 0.04048 + size.memory / 1024 * 0.004445],
      [for endpoint in values(aws_vpc_endpoint.interface) : 0.01 * length(endpoint.subnet_ids)],
    )) + 33 + 27 + 3 + 12 < 180
    error_message = "The small size must idle for under $180 a month."
  }

  assert {
    condition = aws_rds_cluster.this.serverlessv2_scaling_configuration[0].min_capacity == 0 && alltrue([
      for name, needs in local.programs : can(local.environment[name].CUBEMARK_DATABASE_PAUSES) == needs.database
    ])
    error_message = "The database must be able to pause, and everything that uses it must know."
  }

  assert {
    condition     = keys(module.server) == keys(local.services) && length(local.shared_queues) == length(local.workers)
    error_message = "Each service must keep its own container, and be able to announce any job."
  }
}

run "mistaken_inputs_are_refused" {
  command = plan

  variables {
    name          = "Cubemark_Production"
    domain        = "https://cubemark.example.org"
    zone_id       = "example.org"
    alarm_email   = "operator"
    provider_keys = { OPENAI_API_KEY = "the-key-itself" }
    settings      = { ANTHROPIC_API_KEY = "the-key-itself" }
    max_tasks     = 2.5
    image_tags    = { web = "a" }
  }

  expect_failures = [
    var.name, var.domain, var.zone_id, var.alarm_email, var.provider_keys, var.settings, var.max_tasks, var.image_tags
  ]
}
