resource "aws_iam_role" "reporter" {
  name = "reporter"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Action = "sts:AssumeRole", Effect = "Allow", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy" "metrics" {
  name_prefix = "metrics-"
  role        = aws_iam_role.reporter.id
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Action = "cloudwatch:PutMetricData", Effect = "Allow", Resource = "*" }]
  })
}
