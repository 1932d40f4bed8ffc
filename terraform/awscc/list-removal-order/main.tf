variable "tag_count" {
  type    = number
  default = 12
}

resource "awscc_s3_bucket" "tagged" {
  bucket_name = "tagged"
  tags        = [for n in range(var.tag_count) : { key = format("tag-%02d", n), value = "set" }]
}
