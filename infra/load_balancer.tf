locals {
  # Any CloudFront distribution passes the security group. Only ours knows this header's value.
  origin_header = "X-Cubemark-Origin"

  # A rule takes five values and five wildcards at most, so each pattern has its own, of the 100 allowed.
  routes = merge([for name, needs in local.services : { for prefix in needs.paths : "${prefix}*" => name }]...)

  # A service reads //metrics and /%2Fmetrics as /metrics. A pattern cannot hold %, so ? stands for it.
  hidden_paths = ["/internal/*", "/metrics", "//*", "/?2F*", "/?2f*"]
}

resource "aws_lb" "this" {
  name                       = var.name
  subnets                    = local.subnet_ids.public
  security_groups            = [aws_security_group.this["load-balancer"].id]
  drop_invalid_header_fields = true
  idle_timeout               = 60 # below gunicorn's keep-alive

  # CloudFront puts the visitor last in X-Forwarded-For. Adding CloudFront's own address would hide that one.
  xff_header_processing_mode = "preserve"

  depends_on = [aws_internet_gateway.this]
}

resource "aws_lb_target_group" "this" {
  for_each = toset(local.routed)

  name                 = "${var.name}-${each.key}"
  vpc_id               = aws_vpc.this.id
  target_type          = "ip"
  protocol             = "HTTP"
  port                 = local.port
  deregistration_delay = 60

  # Not /readyz: ECS replaces a task that fails this, which would not bring a database back.
  health_check {
    path                = "/healthz"
    interval            = 15
    timeout             = 10
    healthy_threshold   = 2
    unhealthy_threshold = 4
  }
}

resource "aws_lb_listener" "https" {
  load_balancer_arn = aws_lb.this.arn
  port              = 443
  protocol          = "HTTPS"
  ssl_policy        = "ELBSecurityPolicy-TLS13-1-2-2021-06"
  certificate_arn   = aws_acm_certificate_validation.this["load-balancer"].certificate_arn

  default_action {
    type = "fixed-response"

    fixed_response {
      status_code  = 403
      content_type = "text/plain"
      message_body = "Use https://${var.domain}"
    }
  }
}

resource "aws_lb_listener_rule" "hide" {
  count = length(local.hidden_paths)

  listener_arn = aws_lb_listener.https.arn
  priority     = 1 + count.index

  condition {
    path_pattern {
      values = [local.hidden_paths[count.index]]
    }
  }

  action {
    type = "fixed-response"

    fixed_response {
      status_code  = 404
      content_type = "application/json"
      message_body = jsonencode({ title = "Not Found", status = 404, detail = "This address is not served to the public." })
    }
  }
}

resource "aws_lb_listener_rule" "forward" {
  for_each = merge(local.routes, { "/*" = "web" })

  listener_arn = aws_lb_listener.https.arn
  # No two routes overlap, so any order will do. One taken from the pattern lets a new route move no other.
  priority = each.key == "/*" ? 50000 : 100 + parseint(substr(sha256(each.key), 0, 8), 16) % 49000

  condition {
    path_pattern {
      values = [each.key]
    }
  }

  condition {
    http_header {
      http_header_name = local.origin_header
      values           = [random_password.this["ORIGIN"].result]
    }
  }

  action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.this[each.value].arn
  }

  depends_on = [aws_lb_listener_rule.hide]
}
