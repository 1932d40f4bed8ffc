resource "aws_s3_bucket_acl" "archive" {
  bucket = "Old_Archive"
  acl    = "private"
}
