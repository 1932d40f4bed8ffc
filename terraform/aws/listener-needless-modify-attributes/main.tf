data "aws_subnets" "default" {}

data "aws_vpc" "default" {
  default = true
}

resource "aws_lb" "broker" {
  name               = "broker"
  load_balancer_type = "network"
  subnets            = slice(sort(data.aws_subnets.default.ids), 0, 1)
}

resource "aws_lb_target_group" "broker" {
  name     = "broker"
  port     = 1883
  protocol = "TCP"
  vpc_id   = data.aws_vpc.default.id
}

resource "aws_lb_listener" "broker" {
  load_balancer_arn = aws_lb.broker.arn
  port              = 1883
  protocol          = "TCP"

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.broker.arn
  }
}
