# AWS forgets a deleted cluster after a while, and moto never does. The fault is that later answer.

title   = "A service whose cluster is gone must be planned again, not fail the refresh"
issue   = "https://github.com/hashicorp/terraform-provider-aws/issues/15917"
config  = "../../terraform/aws/ecs-service-cluster-deleted-outside"
nightly = true

provider "aws" {
  affected = "< 3.15.0"
  versions = ["3.14.1", "3.15.0"]
}

apply {}

call {
  service   = "ecs"
  operation = "DeleteService"
  input     = { cluster = "jobs", service = "mailer", force = true }
}

call {
  service   = "ecs"
  operation = "DeleteCluster"
  input     = { cluster = "jobs" }
}

fault {
  service   = "ecs"
  operation = "DescribeServices"
  error     = "ClusterNotFoundException"
  message   = "Cluster not found."
}

plan {
  expect {
    that    = plan.changes["aws_ecs_service.mailer"].action == "create"
    symptom = strcontains(error, "Error reading ECS service: ClusterNotFoundException")
  }
}
