# Who may connect to whom. A service shares its group with its worker.

locals {
  links = {
    for link in flatten([
      [for name in local.routed : { from = "load-balancer", to = name, port = local.port }],
      [for name, needs in local.programs : [for callee in needs.calls : { from = name, to = callee, port = local.port }]],
      [for name, needs in local.programs : { from = name, to = "database", port = 5432 } if needs.database],
      [for name in keys(local.programs) : { from = name, to = "endpoints", port = 443 }],
    ]) : "${link.from} to ${link.to}" => link
  }
}

resource "aws_security_group" "this" {
  for_each = toset(concat(local.images, ["load-balancer", "database", "endpoints"]))

  name   = "${var.name}-${each.key}"
  vpc_id = aws_vpc.this.id
}

resource "aws_vpc_security_group_ingress_rule" "link" {
  for_each = local.links

  description                  = each.key
  security_group_id            = aws_security_group.this[each.value.to].id
  referenced_security_group_id = aws_security_group.this[each.value.from].id
  ip_protocol                  = "tcp"
  from_port                    = each.value.port
  to_port                      = each.value.port
}

resource "aws_vpc_security_group_egress_rule" "link" {
  for_each = local.links

  description                  = each.key
  security_group_id            = aws_security_group.this[each.value.from].id
  referenced_security_group_id = aws_security_group.this[each.value.to].id
  ip_protocol                  = "tcp"
  from_port                    = each.value.port
  to_port                      = each.value.port
}

resource "aws_vpc_security_group_egress_rule" "internet" {
  for_each = { for name, needs in local.programs : name => needs if name != "sandbox" }

  description       = each.value.calls_models ? "AWS, and model servers on any port" : "AWS"
  security_group_id = aws_security_group.this[each.key].id
  cidr_ipv4         = "0.0.0.0/0"
  ip_protocol       = "tcp"
  from_port         = each.value.calls_models ? 1 : 443
  to_port           = each.value.calls_models ? 65535 : 443
}

resource "aws_vpc_security_group_egress_rule" "image_layers" {
  description       = "The layers of its image"
  security_group_id = aws_security_group.this["sandbox"].id
  prefix_list_id    = aws_vpc_endpoint.image_layers.prefix_list_id
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
}

data "aws_ec2_managed_prefix_list" "cloudfront" {
  name = "com.amazonaws.global.cloudfront.origin-facing"
}

# This list counts as 55 of the 60 rules that a group may have coming in.
resource "aws_vpc_security_group_ingress_rule" "cloudfront" {
  description       = "CloudFront"
  security_group_id = aws_security_group.this["load-balancer"].id
  prefix_list_id    = data.aws_ec2_managed_prefix_list.cloudfront.id
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
}
