# Once anything changes, create-only attributes that were never set become unknown, and a bad
# release takes that for a change to them.

title   = "Editing a fleet's description must not replace the fleet"
issue   = "https://github.com/hashicorp/terraform-provider-awscc/issues/1497"
config  = "../../terraform/awscc/fleet-replaced"
nightly = true

provider "awscc" {
  affected = "< 0.77.0"
  versions = ["0.76.0", "0.77.0"]
}

dependency "aws" { version = "5.25.0" }

apply "create" {}

mutate {
  vars = { description = "second" }
}

apply "edit" {
  expect {
    that = plan.changes["awscc_gamelift_fleet.arena"].action == "update"
    symptom = alltrue([
      for path in [
        "apply_capacity", "instance_role_arn", "instance_role_credentials_provider", "log_paths",
        "peer_vpc_aws_account_id", "peer_vpc_id", "script_id",
      ] : contains(plan.changes["awscc_gamelift_fleet.arena"].replace_paths, path)
    ])
    message = "attributes that were never set must not force a replacement"
  }
}

call "live fleet" {
  service   = "gamelift"
  operation = "DescribeFleetAttributes"

  require {
    that = one(result.FleetAttributes).Description == "second"
  }

  expect {
    that    = one(result.FleetAttributes).FleetId == steps.create.state["awscc_gamelift_fleet.arena"].fleet_id
    message = "the fleet must keep its id"
  }
}
