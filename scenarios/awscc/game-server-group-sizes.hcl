# GameLift ignores sizes and policy in an update, as its documentation says. The provider cannot
# read them back, so it reports success and then sees no drift. Up to 0.77.0 the edit was rejected.

title   = "Edits to a game server group's sizes must reach its Auto Scaling group"
issue   = "https://github.com/hashicorp/terraform-provider-awscc/issues/1787"
config  = "../../terraform/awscc/game-server-group-sizes"
nightly = true

provider "awscc" {
  affected = ">= 0.78.0"
  versions = ["1.0.0"]
}

apply {}

mutate {
  vars = { instance_types = ["c5.large", "r5.large"] }
}

apply "edit instances" {}

call "instances" {
  service   = "autoscaling"
  operation = "DescribeAutoScalingGroups"

  require {
    that    = one(result.AutoScalingGroups).MixedInstancesPolicy.LaunchTemplate.Overrides[*].InstanceType == ["c5.large", "r5.large"]
    message = "an edit of the instance definitions reaches the group"
  }
}

mutate {
  vars = { scaling = { min = 1, max = 8, target = 50 } }
}

apply "edit sizes" {}

plan {
  require {
    that    = plan.empty
    message = "Terraform believes that the edit is done"
  }
}

call "sizes" {
  service   = "autoscaling"
  operation = "DescribeAutoScalingGroups"

  expect {
    that    = [for group in result.AutoScalingGroups : [group.MinSize, group.MaxSize]] == [[1, 8]]
    symptom = [for group in result.AutoScalingGroups : [group.MinSize, group.MaxSize]] == [[0, 4]]
    message = "the group must have the new sizes"
  }
}

call "policy" {
  service   = "autoscaling"
  operation = "DescribePolicies"

  expect {
    that    = one(result.ScalingPolicies).TargetTrackingConfiguration.TargetValue == 50
    symptom = one(result.ScalingPolicies).TargetTrackingConfiguration.TargetValue == 70
    message = "the policy must have the new target"
  }
}
