variable "role" {
  description = "A `server` scales on load from one task, a `worker` on its queue from none, and a `task` is started by hand."
  type        = string

  validation {
    condition     = contains(["server", "worker", "task"], var.role)
    error_message = "Choose server, worker or task."
  }
}

variable "name" {
  description = "The container's name. For a server, also its name in DNS."
  type        = string
}

variable "platform" {
  description = "What all the containers of an installation share."
  type        = object({ name = string, region = string, account = string, cluster = string, port = number, max_tasks = number })
}

variable "image" {
  description = "The ECR repository, and the tag in it."
  type        = object({ repository = object({ arn = string, repository_url = string }), tag = string })
}

variable "command" {
  description = "The arguments of `python -m cubemark_runtime`. For a `task`, the whole command, which whoever starts it can replace."
  type        = list(string)
}

variable "size" {
  description = "CPU units and MiB, in a pair that Fargate offers."
  type        = object({ cpu = number, memory = number })
}

variable "environment" {
  description = "Variables and their values."
  type        = map(string)
}

variable "secrets" {
  description = "Variables, and the ARNs of the secrets that hold them."
  type        = map(string)
}

variable "permissions" {
  description = "What the container may ask of AWS. With none, it has no role and so no credentials."
  type        = list(object({ actions = list(string), resources = list(string) }))
}

variable "subnet_ids" {
  description = "Where its tasks run."
  type        = list(string)
}

variable "security_group_id" {
  description = "The group of its tasks."
  type        = string
}

variable "namespace_id" {
  description = "For a server: the Cloud Map namespace in which others find it."
  type        = string
  default     = null
}

variable "target_group_arns" {
  description = "For a server: where the load balancer finds it, if it should."
  type        = list(string)
  default     = []
}

variable "queue" {
  description = "For a worker: its queue, and how many jobs one task works at once."
  type        = object({ name = string, jobs_per_task = number })
  default     = null
}
