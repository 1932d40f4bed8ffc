# Cloud Control patches what it reads, and never reads a write-only value. Only `add` can set one.

title   = "Editing a write-only value must be sent as an add"
issue   = "https://github.com/hashicorp/terraform-provider-awscc/issues/1149"
config  = "../../terraform/awscc/write-only-replace"
nightly = true

provider "awscc" {
  affected = "< 0.78.0"
  versions = ["0.77.0", "0.78.0"]
}

apply {}

mutate {
  vars = { instance_type = "t3.small" }
}

apply "edit" {
  expect {
    that    = ok
    symptom = can(regex("noSuchPath in source|can only be updated using 'add' operation", error))
  }

  expect {
    that    = flatten([for c in calls : jsondecode(c.input.PatchDocument)[*].op if c.operation == "UpdateResource"]) == ["add"]
    symptom = flatten([for c in calls : jsondecode(c.input.PatchDocument)[*].op if c.operation == "UpdateResource"]) == ["replace"]
  }
}
