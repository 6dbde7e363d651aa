variable "name" {
  description = "Starts the name of every resource. Two installations in one account need two names."
  type        = string
  default     = "cubemark"

  validation {
    # A target group's name has 32 characters at most, and ends in a service's.
    condition     = can(regex("^[a-z](-?[a-z0-9])+$", var.name)) && length(var.name) <= 20
    error_message = "Use 2 to 20 lower-case letters, digits and single hyphens, starting with a letter."
  }
}

variable "region" {
  description = "The AWS region, such as eu-west-1."
  type        = string

  validation {
    condition     = can(regex("^[a-z]{2}-[a-z]+-[0-9]$", var.region)) && !startswith(var.region, "cn-")
    error_message = "Name a commercial AWS region, such as eu-west-1."
  }
}

variable "domain" {
  description = "The site's host name, such as cubemark.example.org."
  type        = string

  validation {
    condition     = can(regex("^([a-z0-9]([a-z0-9-]*[a-z0-9])?\\.)+[a-z]{2,}$", var.domain)) && length(var.domain) <= 64
    error_message = "Give a lower-case host name of up to 64 characters, with no https:// and no path."
  }
}

variable "zone_id" {
  description = "The public Route 53 zone that holds the domain. Its records and certificates are made for you."
  type        = string

  validation {
    condition     = can(regex("^[A-Z0-9]{1,32}$", var.zone_id))
    error_message = "Give the zone's id, not its name. `aws route53 list-hosted-zones` shows it, after /hostedzone/."
  }
}

variable "alarm_email" {
  description = "Who is told of alarms. AWS first sends this address a link to confirm."
  type        = string

  validation {
    condition     = can(regex("^[^@ ]+@[^@ ]+\\.[^@ ]+$", var.alarm_email))
    error_message = "Give one email address."
  }
}

variable "provider_keys" {
  description = "For each variable such as OPENAI_API_KEY, the ARN of your secret in Secrets Manager that holds it."
  type        = map(string)
  default     = {}

  validation {
    condition = alltrue([
      for name, arn in var.provider_keys :
      can(regex("^[A-Z0-9_]+_API_KEY$", name)) && can(regex("^arn:aws:secretsmanager:[a-z0-9-]+:[0-9]{12}:secret:[^:]+$", arn))
    ])
    error_message = "Each name must end in _API_KEY, and each value must be a secret's ARN, never the key itself."
  }
}

variable "settings" {
  description = "More variables, such as CUBEMARK_JUDGE_MODEL, for every container but the sandbox. They are not secret."
  type        = map(string)
  default     = {}

  validation {
    condition = alltrue([
      for name in keys(var.settings) : can(regex("^[A-Z][A-Z0-9_]*$", name)) && !can(regex("(KEY|SECRET|TOKEN|PASSWORD)$", name))
    ])
    error_message = "Write names in capitals. Keys belong in provider_keys, and Cubemark's own secrets are made for you."
  }
}

variable "size" {
  description = "`small` idles at about half the cost of `standard`, with slower servers and a database that pauses."
  type        = string
  default     = "standard"

  validation {
    condition     = contains(["small", "standard"], var.size)
    error_message = "Choose small or standard."
  }
}

variable "max_tasks" {
  description = "The most tasks that any one service or worker scales to."
  type        = number
  default     = 4

  validation {
    # A scaling policy has 20 steps at most, and a worker's has one for each task.
    condition     = contains(range(1, 21), var.max_tasks)
    error_message = "Give a whole number from 1 to 20."
  }
}

variable "protect_data" {
  description = "Whether `terraform destroy` is refused for the database, the bucket and the images."
  type        = bool
  default     = true
}

variable "image_tags" {
  description = "The tag of each service's image, and of `cli`. `make deploy` keeps this in images.auto.tfvars.json."
  type        = map(string)

  validation {
    condition     = alltrue([for image in local.images : can(regex("^\\w[\\w.-]{0,127}$", var.image_tags[image]))])
    error_message = "Every image needs a tag. Deploy with `make deploy`, which builds the images and sets their tags."
  }
}
