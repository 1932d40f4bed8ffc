data "aws_vpc" "default" {
  default = true
}

resource "aws_lb_target_group" "broker" {
  name     = "broker"
  port     = 1883
  protocol = "TCP"
  vpc_id   = data.aws_vpc.default.id

  health_check {
    protocol = "TCP"
    interval = 10
  }
}
