# A Fargate task's `cpu` (1024 to a core) and `memory` (MiB). A started server holds 85 to 145 MiB, and each
# size adds room for the service's largest work, as measured in docs/performance.md.
# Workers always have the standard size, since they cost nothing while there are no jobs.

locals {
  is_small = var.size == "small"

  sizes = {
    standard = {
      generation = { cpu = 512, memory = 2048 }
      sandbox    = { cpu = 1024, memory = 4096 }
      simulation = { cpu = 256, memory = 1024 }
      scoring    = { cpu = 512, memory = 2048 }
      export     = { cpu = 512, memory = 4096 }
      voting     = { cpu = 512, memory = 1024 }
      web        = { cpu = 256, memory = 512 }
    }
    small = {
      generation = { cpu = 256, memory = 1024 }
      sandbox    = { cpu = 256, memory = 2048 }
      simulation = { cpu = 256, memory = 512 }
      scoring    = { cpu = 256, memory = 1024 }
      export     = { cpu = 256, memory = 2048 }
      voting     = { cpu = 256, memory = 512 }
      web        = { cpu = 256, memory = 512 }
    }
  }

  # A small sandbox gives a program half the CPU that a standard one does, so it allows twice the time.
  sandbox_limits = local.is_small ? { CUBEMARK_SANDBOX_SLOTS = "1", CUBEMARK_SANDBOX_SECONDS = "60" } : { CUBEMARK_SANDBOX_SLOTS = "2" }
}
