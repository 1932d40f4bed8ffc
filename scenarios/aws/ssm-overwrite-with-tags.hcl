# PutParameter refuses both at once. 3.36.0 has the fix, and the reporter found 3.34.0 good; neither is on
# conda-forge.

title   = "A parameter with overwrite and tags must be created"
issue   = "https://github.com/hashicorp/terraform-provider-aws/issues/18550"
config  = "../../terraform/aws/ssm-overwrite-with-tags"
nightly = true

provider "aws" {
  affected = "3.35.0"
  versions = ["3.35.0", "3.37.0"]
}

apply {
  expect {
    that    = ok
    symptom = strcontains(error, "tags and overwrite can't be used together")
  }
}

call "tags" {
  service   = "ssm"
  operation = "ListTagsForResource"
  input     = { ResourceType = "Parameter", ResourceId = "/site/motd" }

  require {
    that = result.TagList == [{ Key = "owner", Value = "web" }]
  }
}
