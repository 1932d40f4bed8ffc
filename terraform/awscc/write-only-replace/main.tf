variable "instance_type" {
  type    = string
  default = "t3.micro"
}

resource "awscc_ec2_launch_template" "app" {
  launch_template_name = "app"
  launch_template_data = { instance_type = var.instance_type }
}
