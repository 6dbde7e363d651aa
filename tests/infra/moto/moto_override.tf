provider "aws" {
  s3_use_path_style          = true
  skip_metadata_api_check    = true
  skip_requesting_account_id = true # or bucket tags go to a host named after the account
}

# moto has no cache policies. `terraform test` covers this one.
resource "aws_cloudfront_cache_policy" "as_told" {
  count = 0
}

locals {
  cache_policy_id = local.caching_disabled
}
