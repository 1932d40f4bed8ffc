variable "environment" {
  type    = string
  default = "dev"
}

resource "aws_launch_configuration" "app" {
  name          = "app"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "app" {
  name_prefix          = "app-"
  launch_configuration = aws_launch_configuration.app.name
  availability_zones   = ["us-east-1a"]
  min_size             = 0
  max_size             = 1

  tag {
    key                 = "environment"
    value               = var.environment
    propagate_at_launch = true
  }

  tag {
    key                 = "team"
    value               = "payments"
    propagate_at_launch = true
  }
}
