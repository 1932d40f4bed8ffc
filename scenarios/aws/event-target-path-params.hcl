# The values never reach the API, so every plan offers to add them.

title   = "An event target must store its HTTP path parameters"
issue   = "https://github.com/hashicorp/terraform-provider-aws/issues/23862"
config  = "../../terraform/aws/event-target-path-params"
nightly = true

provider "aws" {
  affected = "< 4.8.0"
  versions = ["4.7.0", "4.8.0"]
}

apply {}

call "live target" {
  service   = "events"
  operation = "ListTargetsByRule"
  input     = { Rule = "nightly" }

  expect {
    that    = one(result.Targets).HttpParameters.PathParameterValues == ["sales", "daily"]
    symptom = one(result.Targets).HttpParameters == {}
  }
}

plan {
  expect {
    that    = plan.empty
    symptom = contains(plan.changes["aws_cloudwatch_event_target.report"].changed, "http_target[0].path_parameter_values[0]")
  }
}
