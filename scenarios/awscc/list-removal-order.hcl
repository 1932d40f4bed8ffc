# Removals from a list must go from the last index down. Sorted as text, 9 comes before 11, and by
# then the list is too short.

title   = "Removing list items past index 9 must succeed"
issue   = "https://github.com/hashicorp/terraform-provider-awscc/issues/2824"
config  = "../../terraform/awscc/list-removal-order"
nightly = true

provider "awscc" {
  affected = "< 1.59.0"
  versions = ["1.58.0", "1.59.0"]
}

apply {}

mutate {
  vars = { tag_count = 2 }
}

apply "remove ten tags" {
  expect {
    that    = ok
    symptom = strcontains(error, "[REMOVE Operation] noSuchPath in source")
  }
}

call "live tags" {
  service   = "cloudcontrol"
  operation = "GetResource"
  input     = { TypeName = "AWS::S3::Bucket", Identifier = "tagged" }

  expect {
    that    = jsondecode(result.ResourceDescription.Properties).Tags[*].Key == ["tag-00", "tag-01"]
    symptom = length(jsondecode(result.ResourceDescription.Properties).Tags) == 12
  }
}
