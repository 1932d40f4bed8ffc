# The provider creates initial hooks only together with the group. An update in place therefore
# reports success and leaves the old hook as it was.

title  = "Editing an initial lifecycle hook must replace the group"
issue  = "https://github.com/hashicorp/terraform-provider-aws/issues/34178"
config = "../../terraform/aws/asg-lifecycle-hook"

provider "aws" {
  affected = "< 5.25.0"
  versions = ["5.24.0", "5.25.0"]
}

apply {}

mutate {
  vars = { heartbeat = 40 }
}

apply "edit" {
  expect {
    that    = plan.changes["aws_autoscaling_group.web"].action == "replace"
    symptom = plan.changes["aws_autoscaling_group.web"].action == "update"
    message = "the edit must replace the group"
  }
}

call "hooks" {
  service   = "autoscaling"
  operation = "DescribeLifecycleHooks"
  input     = { AutoScalingGroupName = state["aws_autoscaling_group.web"].name }

  expect {
    that    = one(result.LifecycleHooks).HeartbeatTimeout == 40
    symptom = one(result.LifecycleHooks).HeartbeatTimeout == 30
    message = "the live hook must have the new timeout"
  }
}
