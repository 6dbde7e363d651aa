# moto starts no tasks.
resource "aws_ecs_service" "this" {
  wait_for_steady_state = false
}
