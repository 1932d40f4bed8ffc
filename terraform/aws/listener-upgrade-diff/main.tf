data "aws_subnets" "default" {}

data "aws_vpc" "default" {
  default = true
}

resource "aws_lb" "site" {
  name    = "site"
  subnets = slice(sort(data.aws_subnets.default.ids), 0, 2)
}

resource "aws_lb_target_group" "site" {
  name     = "site"
  port     = 80
  protocol = "HTTP"
  vpc_id   = data.aws_vpc.default.id
}

resource "aws_lb_listener" "to_https" {
  load_balancer_arn = aws_lb.site.arn
  port              = 80
  protocol          = "HTTP"

  default_action {
    type             = "redirect"
    target_group_arn = aws_lb_target_group.site.arn

    redirect {
      status_code = "HTTP_301"
      protocol    = "HTTPS"
      port        = "443"
    }
  }
}
