# Old buckets in us-east-1 may have capitals and underscores in their names.

title   = "A bucket ACL must import when the bucket has a legacy name"
issue   = "https://github.com/hashicorp/terraform-provider-aws/pull/23678"
config  = "../../terraform/aws/s3-acl-import-legacy-name"
nightly = true

provider "aws" {
  affected = "< 4.6.0"
  versions = ["4.5.0", "4.6.0"]
}

call {
  service   = "s3"
  operation = "CreateBucket"
  input     = { Bucket = "Old_Archive" }
}

import {
  address = "aws_s3_bucket_acl.archive"
  id      = "Old_Archive,private"

  expect {
    that    = imported.bucket == "Old_Archive" && plan.empty
    symptom = strcontains(error, "unexpected format for ID (Old_Archive,private)")
  }
}
