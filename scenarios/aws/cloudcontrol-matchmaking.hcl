# The awscc report, through the aws provider's generic resource. The fault is the service's, so
# every release meets it.

title  = "Switching a standalone matchmaker's rule set through Cloud Control must succeed"
issue  = "https://github.com/hashicorp/terraform-provider-awscc/issues/2099"
config = "../../terraform/aws/cloudcontrol-matchmaking"

provider "aws" {
  affected = ">= 0.0.0"
  versions = ["5.25.0"]
}

apply {}

mutate {
  vars = { rules = "squad" }
}

apply "switch" {
  require {
    that    = plan.changes["aws_cloudcontrolapi_resource.lobby"].action == "update"
    message = "without the quirk, a switch of rule set succeeds"
  }
}

quirk "null-queue-arn" {}

mutate {
  vars = { rules = "duel" }
}

apply "switch back" {
  require {
    that    = [for c in calls : jsondecode(c.input.PatchDocument)[*].path if c.operation == "UpdateResource"] == [["/RuleSetName"]]
    message = "the provider's patch touches only the rule set"
  }

  expect {
    that    = ok
    symptom = strcontains(error, "Model validation failed (#/GameSessionQueueArns/0: expected type: String, found: Null)")
    message = "the switch must not fail over a property that was never set"
  }
}
