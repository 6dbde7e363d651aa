output "url" {
  description = "The site."
  value       = "https://${var.domain}"
}

output "repositories" {
  description = "Where each image is pushed."
  value       = { for image, repository in aws_ecr_repository.this : image => repository.repository_url }
}

output "image_tags" {
  description = "What is deployed. `make deploy` keeps the tags of the services that it is not asked to change."
  value       = merge({ for name, server in module.server : name => server.image_tag }, { cli = module.cli.image_tag })
}

output "cli_task" {
  description = "How to start the task that migrates, and that `make console` opens."
  value       = terraform_data.cli_task.output
}
