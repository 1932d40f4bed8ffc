resource "aws_ecs_task_definition" "mailer" {
  family = "mailer"
  container_definitions = jsonencode([
    { name = "mailer", image = "mailer:2", memory = 128, dockerLabels = { COST_CENTRE = "sales" } },
  ])
}
