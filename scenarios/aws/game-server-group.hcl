# The awscc report's edits, through GameLift's own API. This provider replaces the group when its
# sizes change, so no release is known to lose them.

title  = "Edits to a game server group must reach its Auto Scaling group"
issue  = "https://github.com/hashicorp/terraform-provider-awscc/issues/1787"
config = "../../terraform/aws/game-server-group"

provider "aws" {
  affected = []
  versions = ["5.25.0"]
}

apply {}

mutate {
  vars = { instance_types = ["c5.large", "r5.large"] }
}

apply "edit instances" {
  require {
    that = plan.changes["aws_gamelift_game_server_group.arena"].action == "update"
  }
}

call "instances" {
  service   = "autoscaling"
  operation = "DescribeAutoScalingGroups"

  expect {
    that = toset(one(result.AutoScalingGroups).MixedInstancesPolicy.LaunchTemplate.Overrides[*].InstanceType) == ["c5.large", "r5.large"]
  }
}

mutate {
  vars = { scaling = { min = 1, max = 8, target = 50 } }
}

apply "edit sizes" {}

call "sizes" {
  service   = "autoscaling"
  operation = "DescribeAutoScalingGroups"

  expect {
    that    = [for group in result.AutoScalingGroups : [group.MinSize, group.MaxSize]] == [[1, 8]]
    symptom = [for group in result.AutoScalingGroups : [group.MinSize, group.MaxSize]] == [[0, 4]]
  }
}
