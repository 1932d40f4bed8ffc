variable "base_type" {
  default = "c5.large"
}

resource "aws_launch_template" "batch" {
  name          = "batch"
  image_id      = "ami-12c6146b"
  instance_type = var.base_type
}

resource "aws_autoscaling_group" "batch" {
  name                      = "batch"
  min_size                  = 0
  max_size                  = 2
  availability_zones        = ["us-east-1b"]
  wait_for_capacity_timeout = "0"

  mixed_instances_policy {
    launch_template {
      launch_template_specification {
        launch_template_id = aws_launch_template.batch.id
        version            = aws_launch_template.batch.latest_version
      }

      override {
        instance_type = "c5.xlarge"

        launch_template_specification {
          launch_template_id = aws_launch_template.batch.id
          version            = aws_launch_template.batch.latest_version
        }
      }
    }
  }
}
