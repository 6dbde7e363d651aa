# The pages may load only from their own origin, so CloudFront stands before all of the site, and caches part of it.

locals {
  cached_paths = ["/static/*", "/api/v1/builds/*", "/api/v1/scenes/*"]

  cache_policy_id  = one(aws_cloudfront_cache_policy.as_told[*].id)
  caching_disabled = "4135ea2d-6df8-44a3-9df3-4b5a84be39ad" # AWS's Managed-CachingDisabled
  all_viewer       = "216adef6-5c7f-47e4-b989-5492eafa07d3" # AWS's Managed-AllViewer
}

resource "aws_acm_certificate" "this" {
  for_each = { load-balancer = var.region, cloudfront = "us-east-1" } # CloudFront reads no other region's

  region            = each.value
  domain_name       = var.domain
  validation_method = "DNS"

  lifecycle {
    create_before_destroy = true
  }
}

# Within an account, one record proves a domain in every region.
resource "aws_route53_record" "proof" {
  zone_id         = var.zone_id
  name            = one(aws_acm_certificate.this["cloudfront"].domain_validation_options).resource_record_name
  type            = "CNAME"
  records         = [one(aws_acm_certificate.this["cloudfront"].domain_validation_options).resource_record_value]
  ttl             = 300
  allow_overwrite = true
}

resource "aws_acm_certificate_validation" "this" {
  for_each = aws_acm_certificate.this

  region          = each.value.region
  certificate_arn = each.value.arn

  depends_on = [aws_route53_record.proof]
}

# With both times at zero, only what says `max-age` is kept. A 202 says `no-store`, which a higher minimum would overrule.
resource "aws_cloudfront_cache_policy" "as_told" {
  name        = "${var.name}-as-told"
  min_ttl     = 0
  default_ttl = 0
  max_ttl     = 365 * 24 * 60 * 60

  parameters_in_cache_key_and_forwarded_to_origin {
    enable_accept_encoding_gzip = true

    query_strings_config {
      query_string_behavior = "all"
    }

    cookies_config {
      cookie_behavior = "none"
    }

    # Host, because the load balancer's certificate names it. Authorization, so that no team is sent another's answer.
    headers_config {
      header_behavior = "whitelist"

      headers {
        items = ["Authorization", "Host"]
      }
    }
  }
}

resource "aws_cloudfront_distribution" "this" {
  enabled             = true
  aliases             = [var.domain]
  is_ipv6_enabled     = true
  http_version        = "http2and3"
  wait_for_deployment = false

  origin {
    origin_id   = "load-balancer"
    domain_name = aws_lb.this.dns_name

    custom_origin_config {
      http_port              = 80
      https_port             = 443
      origin_protocol_policy = "https-only"
      origin_ssl_protocols   = ["TLSv1.2"]
      origin_read_timeout    = 60
    }

    custom_header {
      name  = local.origin_header
      value = random_password.this["ORIGIN"].result
    }

    # Replaces any that a visitor sends, which the services would believe.
    custom_header {
      name  = "X-Forwarded-Host"
      value = var.domain
    }
  }

  default_cache_behavior {
    target_origin_id         = "load-balancer"
    viewer_protocol_policy   = "redirect-to-https"
    allowed_methods          = ["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"]
    cached_methods           = ["GET", "HEAD"]
    cache_policy_id          = local.caching_disabled
    origin_request_policy_id = local.all_viewer
  }

  dynamic "ordered_cache_behavior" {
    for_each = local.cached_paths

    content {
      path_pattern           = ordered_cache_behavior.value
      target_origin_id       = "load-balancer"
      viewer_protocol_policy = "redirect-to-https"
      allowed_methods        = ["GET", "HEAD"]
      cached_methods         = ["GET", "HEAD"]
      cache_policy_id        = local.cache_policy_id
    }
  }

  # CloudFront would otherwise repeat these for 10 s, also for a build that has just been made.
  dynamic "custom_error_response" {
    for_each = [404, 500, 502, 503, 504]

    content {
      error_code            = custom_error_response.value
      error_caching_min_ttl = 0
    }
  }

  restrictions {
    geo_restriction {
      restriction_type = "none"
    }
  }

  viewer_certificate {
    acm_certificate_arn      = aws_acm_certificate_validation.this["cloudfront"].certificate_arn
    ssl_support_method       = "sni-only"
    minimum_protocol_version = "TLSv1.2_2021"
  }
}

resource "aws_route53_record" "site" {
  for_each = toset(["A", "AAAA"])

  zone_id = var.zone_id
  name    = var.domain
  type    = each.key

  alias {
    name                   = aws_cloudfront_distribution.this.domain_name
    zone_id                = aws_cloudfront_distribution.this.hosted_zone_id
    evaluate_target_health = false
  }
}
