# Moving a label needs the id of the version that has it. moto's GetSecretValue goes stale after the move,
# so the check reads DescribeSecret.

title   = "Terraform must take AWSCURRENT back after an outside rotation"
issue   = "https://github.com/hashicorp/terraform-provider-aws/pull/19943"
config  = "../../terraform/aws/secret-version-rotated-outside"
nightly = true

provider "aws" {
  affected = "< 5.33.0"
  versions = ["5.32.1", "5.33.0"]
}

apply "create" {}

call "rotate" {
  service   = "secretsmanager"
  operation = "PutSecretValue"
  input     = { SecretId = "api-key", SecretString = "rotated-by-hand" }
}

apply "repair" {
  expect {
    that    = ok
    symptom = strcontains(error, "The parameter RemoveFromVersionId can't be empty")
  }
}

call "labels" {
  service   = "secretsmanager"
  operation = "DescribeSecret"
  input     = { SecretId = "api-key" }

  expect {
    that    = contains(result.VersionIdsToStages[steps.create.state["aws_secretsmanager_secret_version.api_key"].version_id], "AWSCURRENT")
    symptom = contains(result.VersionIdsToStages[steps.rotate.result.VersionId], "AWSCURRENT")
  }
}
