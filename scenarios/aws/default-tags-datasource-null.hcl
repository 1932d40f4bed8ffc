# Null breaks every function that a config passes the tags to.

title   = "With no default tags, the data source must give an empty map"
issue   = "https://github.com/hashicorp/terraform-provider-aws/pull/27377"
config  = "../../terraform/aws/default-tags-datasource-null"
nightly = true

provider "aws" {
  affected = "4.36.0"
  versions = ["4.36.0", "4.36.1"]
}

apply {
  expect {
    that    = state["data.aws_default_tags.provider"].tags == {}
    symptom = state["data.aws_default_tags.provider"].tags == null
  }
}
