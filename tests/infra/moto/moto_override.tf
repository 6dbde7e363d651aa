provider "aws" {
  s3_use_path_style       = true
  skip_metadata_api_check = true
}

# moto has no cache policies. `terraform test` covers this one.
resource "aws_cloudfront_cache_policy" "as_told" {
  count = 0
}

locals {
  cache_policy_id = local.caching_disabled
}
