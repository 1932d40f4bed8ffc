# The prefix can be read off the generated name, and a bad release does not try.

title   = "Importing a role policy must recover its name prefix"
issue   = "https://github.com/hashicorp/terraform-provider-aws/pull/33852"
config  = "../../terraform/aws/iam-role-policy-import-name-prefix"
nightly = true

provider "aws" {
  affected = "< 5.22.0"
  versions = ["5.21.0", "5.22.0"]
}

apply {}

import {
  address = "aws_iam_role_policy.metrics"
  id      = state["aws_iam_role_policy.metrics"].id

  expect {
    that    = imported.name_prefix == "metrics-"
    symptom = imported.name_prefix == null
  }

  expect {
    that    = plan.empty
    symptom = plan.changes["aws_iam_role_policy.metrics"].replace_paths == ["name_prefix"]
  }
}
