terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "5.25.0" }
  }
}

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

data "aws_subnets" "default" {}

resource "awscc_gamelift_game_server_group" "arena" {
  game_server_group_name        = "arena"
  role_arn                      = aws_iam_role.game_servers.arn
  balancing_strategy            = "ON_DEMAND_ONLY"
  game_server_protection_policy = "NO_PROTECTION"
  delete_option                 = "SAFE_DELETE"
  vpc_subnets                   = slice(sort(data.aws_subnets.default.ids), 0, 2)
  launch_template               = { launch_template_id = aws_launch_template.game_servers.id }
  instance_definitions          = [for type in var.instance_types : { instance_type = type, weighted_capacity = "1" }]

  min_size            = var.scaling.min
  max_size            = var.scaling.max
  auto_scaling_policy = { target_tracking_configuration = { target_value = var.scaling.target } }
}
