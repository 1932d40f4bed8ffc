# The provider can neither send nor see the null that the error names, so it must come from the
# service's own read of the resource. The quirk models that inference.

title   = "Switching a standalone matchmaker's rule set must succeed"
issue   = "https://github.com/hashicorp/terraform-provider-awscc/issues/2099"
config  = "../../terraform/awscc/matchmaking-rule-set"
nightly = true

provider "awscc" {
  affected = ">= 0.65.0"
  versions = ["1.20.0"]
}

apply {}

mutate {
  vars = { rules = "squad" }
}

apply "switch" {
  require {
    that    = plan.changes["awscc_gamelift_matchmaking_configuration.lobby"].action == "update"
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
