# The live definition is right; only the state is wrong. The report names 5.61.0 as the first bad release.

title   = "Docker label keys must keep their case in the state"
issue   = "https://github.com/hashicorp/terraform-provider-aws/issues/38782"
config  = "../../terraform/aws/ecs-docker-labels-lowercased"
nightly = true

provider "aws" {
  affected = ">= 5.59.0, < 5.63.0"
  versions = ["5.62.0", "5.63.0"]
}

apply {
  expect {
    that    = keys(jsondecode(state["aws_ecs_task_definition.mailer"].container_definitions)[0].dockerLabels) == ["COST_CENTRE"]
    symptom = keys(jsondecode(state["aws_ecs_task_definition.mailer"].container_definitions)[0].dockerLabels) == ["cOST_CENTRE"]
  }
}
