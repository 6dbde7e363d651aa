# Copy this to terraform.tfvars, put in your own values, and run `make deploy`.
region      = "eu-west-1"
domain      = "cubemark.example.org"
zone_id     = "Z0123456789EXAMPLE"
alarm_email = "operator@example.org"

provider_keys = {
  OPENAI_API_KEY = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:openai-AbCdEf"
}

settings = {
  CUBEMARK_JUDGE_MODEL = "openai/gpt-5"
}
