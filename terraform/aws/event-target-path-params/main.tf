resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "nightly"
  schedule_expression = "cron(0 3 * * ? *)"
}

resource "aws_cloudwatch_event_target" "report" {
  rule = aws_cloudwatch_event_rule.nightly.name
  arn  = "arn:aws:execute-api:us-east-1:123456789012:r3p0rtsap1/v1/POST/*/*"

  http_target {
    path_parameter_values = ["sales", "daily"]
  }
}
