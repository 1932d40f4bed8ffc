resource "aws_vpc" "main" {
  cidr_block = "172.20.0.0/16"
}

resource "aws_subnet" "tasks" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "172.20.8.0/24"
}

resource "aws_ecs_cluster" "jobs" {
  name = "jobs"
}

resource "aws_ecs_task_definition" "mailer" {
  family                = "mailer"
  network_mode          = "awsvpc"
  container_definitions = jsonencode([{ name = "mailer", image = "mailer:2", memory = 128 }])
}

resource "aws_ecs_service" "mailer" {
  name            = "mailer"
  cluster         = aws_ecs_cluster.jobs.arn
  task_definition = aws_ecs_task_definition.mailer.arn

  # Without this, moto's reply panics good and bad releases alike.
  network_configuration {
    subnets         = [aws_subnet.tasks.id]
    security_groups = [aws_vpc.main.default_security_group_id]
  }
}
