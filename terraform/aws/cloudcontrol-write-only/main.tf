variable "instance_type" {
  type    = string
  default = "t3.micro"
}

resource "aws_cloudcontrolapi_resource" "template" {
  type_name     = "AWS::EC2::LaunchTemplate"
  desired_state = jsonencode({ LaunchTemplateName = "app", LaunchTemplateData = { InstanceType = var.instance_type } })
}
