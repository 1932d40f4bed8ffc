data "aws_default_tags" "provider" {}
