variable "instance_types" {
  type    = list(string)
  default = ["c5.large", "m5.large"]
}

variable "scaling" {
  type    = object({ min = number, max = number, target = number })
  default = { min = 0, max = 4, target = 70 }
}

resource "aws_iam_role" "game_servers" {
  name = "game-servers"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "gamelift.amazonaws.com" } }]
  })
}

resource "aws_launch_template" "game_servers" {
  name     = "game-servers"
  image_id = "ami-12c6146b"
}

resource "aws_gamelift_game_server_group" "arena" {
  game_server_group_name = "arena"
  role_arn               = aws_iam_role.game_servers.arn
  min_size               = var.scaling.min
  max_size               = var.scaling.max
  tags                   = { game = "arena" }

  launch_template {
    id      = aws_launch_template.game_servers.id
    version = "$Default"
  }

  dynamic "instance_definition" {
    for_each = var.instance_types
    content {
      instance_type = instance_definition.value
    }
  }

  auto_scaling_policy {
    target_tracking_configuration {
      target_value = var.scaling.target
    }
  }
}
