resource "aws_route53_zone" "preview" {
  name          = "preview.example"
  force_destroy = true
}
