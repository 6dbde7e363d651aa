resource "aws_ecr_repository" "this" {
  for_each = toset(local.images)

  name                 = "${var.name}/${each.key}"
  image_tag_mutability = "IMMUTABLE"
  force_delete         = !var.protect_data

  image_scanning_configuration {
    scan_on_push = true
  }
}

resource "aws_db_subnet_group" "this" {
  name       = var.name
  subnet_ids = local.subnet_ids.isolated
}

resource "aws_rds_cluster" "this" {
  cluster_identifier = var.name
  engine             = "aurora-postgresql"
  database_name      = "cubemark"
  master_username    = "cubemark"
  # Not one that RDS manages: it changes those weekly, and a task reads its secrets only when it starts.
  master_password           = random_password.this["DATABASE_PASSWORD"].result
  db_subnet_group_name      = aws_db_subnet_group.this.name
  vpc_security_group_ids    = [aws_security_group.this["database"].id]
  storage_encrypted         = true
  backup_retention_period   = local.backup_days
  deletion_protection       = var.protect_data
  skip_final_snapshot       = !var.protect_data
  final_snapshot_identifier = "${var.name}-final"

  serverlessv2_scaling_configuration {
    min_capacity = local.is_small ? 0 : 0.5 # at 0, it pauses after five minutes with no connection
    max_capacity = local.max_database_units
  }
}

resource "aws_rds_cluster_instance" "this" {
  identifier           = var.name
  cluster_identifier   = aws_rds_cluster.this.id
  engine               = aws_rds_cluster.this.engine
  instance_class       = "db.serverless"
  db_subnet_group_name = aws_db_subnet_group.this.name
  publicly_accessible  = false
}

resource "aws_s3_bucket" "blobs" {
  bucket_prefix = "${var.name}-blobs-"
  force_destroy = !var.protect_data
}

resource "aws_s3_bucket_public_access_block" "blobs" {
  bucket                  = aws_s3_bucket.blobs.id
  block_public_acls       = true
  block_public_policy     = true
  ignore_public_acls      = true
  restrict_public_buckets = true
}

# A deleted blob lasts as long as the database's backups, which may still refer to it.
resource "aws_s3_bucket_versioning" "blobs" {
  bucket = aws_s3_bucket.blobs.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "blobs" {
  bucket = aws_s3_bucket_versioning.blobs.bucket

  rule {
    id     = "forget-deleted"
    status = "Enabled"

    filter {}

    noncurrent_version_expiration {
      noncurrent_days = local.backup_days
    }

    expiration {
      expired_object_delete_marker = true
    }
  }
}

resource "aws_sqs_queue" "dead" {
  for_each = local.workers

  name                      = "${var.name}-${each.key}-dead"
  message_retention_seconds = 14 * 24 * 60 * 60
  sqs_managed_sse_enabled   = true
}

resource "aws_sqs_queue" "jobs" {
  for_each = local.workers

  name                    = "${var.name}-${each.key}"
  sqs_managed_sse_enabled = true

  # A worker gives up a failing job by itself, after fewer deliveries. This catches a message that none can read.
  redrive_policy = jsonencode({ deadLetterTargetArn = aws_sqs_queue.dead[each.key].arn, maxReceiveCount = 20 })
}

resource "random_password" "this" {
  for_each = toset(concat(local.own_secrets, ["ORIGIN"]))

  length  = 48
  special = false
}

resource "aws_secretsmanager_secret" "this" {
  for_each = toset(local.own_secrets)

  name_prefix = "${var.name}/${each.key}-" # a deleted secret keeps its name for 30 days
}

resource "aws_secretsmanager_secret_version" "this" {
  for_each = toset(local.own_secrets)

  secret_id     = aws_secretsmanager_secret.this[each.key].id
  secret_string = random_password.this[each.key].result
}
