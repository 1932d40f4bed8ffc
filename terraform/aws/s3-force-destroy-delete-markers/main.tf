resource "aws_s3_bucket" "uploads" {
  bucket        = "uploads"
  force_destroy = true
}
