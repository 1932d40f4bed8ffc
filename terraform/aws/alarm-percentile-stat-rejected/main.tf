resource "aws_cloudwatch_metric_alarm" "checkout" {
  alarm_name          = "checkout-p99"
  threshold           = 800
  comparison_operator = "GreaterThanOrEqualToThreshold"
  evaluation_periods  = 3

  metric_query {
    id          = "duration"
    return_data = true

    metric {
      namespace   = "Shop"
      metric_name = "CheckoutDuration"
      stat        = "p99"
      period      = 300
    }
  }
}
