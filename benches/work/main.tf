variable "max_size" {
  type    = number
  default = 1
}

resource "aws_launch_template" "app" {
  name          = "app"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "app" {
  name               = "app"
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = var.max_size

  # Spares every side the provider's fixed waits.
  wait_for_capacity_timeout = "0"
  force_delete              = true

  launch_template {
    id = aws_launch_template.app.id
  }
}
