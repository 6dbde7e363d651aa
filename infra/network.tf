# Three tiers in two zones. `public` has the load balancer, `private` goes out through one NAT gateway, and `isolated`,
# for the sandbox and the database, has no route out.

data "aws_availability_zones" "this" {
  state = "available"

  filter {
    name   = "opt-in-status" # leaves out Local Zones
    values = ["opt-in-not-required"]
  }
}

locals {
  network = "10.42.0.0/16"
  tiers   = ["public", "private", "isolated"]

  subnets = {
    for index, pair in setproduct(local.tiers, [0, 1]) :
    join("-", pair) => { tier = pair[0], zone = pair[1], cidr = cidrsubnet(local.network, 4, index) }
  }
  subnet_ids = { for key, subnet in local.subnets : subnet.tier => aws_subnet.this[key].id... }
}

resource "aws_vpc" "this" {
  cidr_block           = local.network
  enable_dns_hostnames = true
  tags                 = { Name = var.name }
}

resource "aws_subnet" "this" {
  for_each = local.subnets

  vpc_id            = aws_vpc.this.id
  cidr_block        = each.value.cidr
  availability_zone = data.aws_availability_zones.this.names[each.value.zone]
  tags              = { Name = "${var.name}-${each.key}" }

  lifecycle {
    ignore_changes = [availability_zone] # a region that gains a zone must not move the database
  }
}

resource "aws_route_table" "this" {
  for_each = toset(local.tiers)

  vpc_id = aws_vpc.this.id
  tags   = { Name = "${var.name}-${each.key}" }
}

resource "aws_route_table_association" "this" {
  for_each = local.subnets

  subnet_id      = aws_subnet.this[each.key].id
  route_table_id = aws_route_table.this[each.value.tier].id
}

resource "aws_internet_gateway" "this" {
  vpc_id = aws_vpc.this.id
}

resource "aws_eip" "nat" {
  domain = "vpc"
}

resource "aws_nat_gateway" "this" {
  allocation_id = aws_eip.nat.id
  subnet_id     = local.subnet_ids.public[0]

  depends_on = [aws_internet_gateway.this]
}

resource "aws_route" "out" {
  for_each = toset(["public", "private"])

  route_table_id         = aws_route_table.this[each.key].id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = each.key == "public" ? aws_internet_gateway.this.id : null
  nat_gateway_id         = each.key == "private" ? aws_nat_gateway.this.id : null
}

# Fargate pulls a task's image and sends its logs through the task's own interface, so even the sandbox needs these.
# https://docs.aws.amazon.com/AmazonECR/latest/userguide/vpc-endpoints.html
resource "aws_vpc_endpoint" "interface" {
  for_each = toset(["ecr.api", "ecr.dkr", "logs"])

  vpc_id              = aws_vpc.this.id
  service_name        = "com.amazonaws.${var.region}.${each.key}"
  vpc_endpoint_type   = "Interface"
  private_dns_enabled = true
  subnet_ids          = slice(local.subnet_ids.isolated, 0, local.is_small ? 1 : 2) # each zone is paid for
  security_group_ids  = [aws_security_group.this["endpoints"].id]

  # Or a program that escaped with keys of its own could write to its author's account.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = "*"
      Action    = "*"
      Resource  = "*"
      Condition = { StringEquals = { "aws:PrincipalAccount" = local.account } }
    }]
  })
}

resource "aws_vpc_endpoint" "image_layers" {
  vpc_id          = aws_vpc.this.id
  service_name    = "com.amazonaws.${var.region}.s3"
  route_table_ids = [aws_route_table.this["isolated"].id]

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = "*"
      Action    = "s3:GetObject"
      Resource  = "arn:aws:s3:::prod-${var.region}-starport-layer-bucket/*"
    }]
  })
}

# Keeps blobs off the NAT gateway, which charges by the gigabyte.
resource "aws_vpc_endpoint" "s3" {
  vpc_id          = aws_vpc.this.id
  service_name    = "com.amazonaws.${var.region}.s3"
  route_table_ids = [aws_route_table.this["private"].id]
}

resource "aws_service_discovery_private_dns_namespace" "this" {
  name = "${var.name}.internal"
  vpc  = aws_vpc.this.id
}
