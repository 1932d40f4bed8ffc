# Modules often pass "" to mean that no key is set.

title   = "A launch template must accept an empty KMS key id"
issue   = "https://github.com/hashicorp/terraform-provider-aws/issues/44708"
config  = "../../terraform/aws/lt-empty-kms-key-rejected"
nightly = true

provider "aws" {
  affected = ">= 6.16.0, < 6.20.0"
  versions = ["6.19.0", "6.20.0"]
}

apply {
  expect {
    that    = ok
    symptom = strcontains(error, "kms_key_id\" cannot be shorter than 1 character")
  }
}
