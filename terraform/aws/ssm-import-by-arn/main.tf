resource "aws_ssm_parameter" "motd" {
  name  = "/site/motd"
  type  = "String"
  value = "welcome"
}
