resource "aws_vpc_dhcp_options" "office" {
  domain_name = "office.example"
}
