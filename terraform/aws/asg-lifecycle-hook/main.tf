variable "heartbeat" {
  type    = number
  default = 30
}

data "aws_iam_policy_document" "trust_ec2" {
  statement {
    actions = ["sts:AssumeRole"]

    principals {
      type        = "Service"
      identifiers = ["ec2.amazonaws.com"]
    }
  }
}

resource "aws_iam_role" "web" {
  name               = "web"
  assume_role_policy = data.aws_iam_policy_document.trust_ec2.json
}

resource "aws_iam_instance_profile" "web" {
  name = "web"
  role = aws_iam_role.web.name
}

resource "aws_launch_template" "web" {
  name          = "web"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"

  iam_instance_profile {
    arn = aws_iam_instance_profile.web.arn
  }
}

resource "aws_autoscaling_group" "web" {
  availability_zones = ["us-east-1a"]
  min_size           = 1
  max_size           = 1

  # Spares the provider's waits for instances to start and to drain.
  wait_for_capacity_timeout = "0"
  force_delete              = true

  launch_template {
    id      = aws_launch_template.web.id
    version = "$Latest"
  }

  initial_lifecycle_hook {
    name                 = "warm-up"
    lifecycle_transition = "autoscaling:EC2_INSTANCE_LAUNCHING"
    heartbeat_timeout    = var.heartbeat
    default_result       = "CONTINUE"
  }
}
