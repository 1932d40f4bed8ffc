# No refresh sees the deletion first, as when a saved plan is applied later. 6.29.0 is not on conda-forge.

title   = "Destroying a hosted zone that is already gone must succeed"
issue   = "https://github.com/hashicorp/terraform-provider-aws/issues/45985"
config  = "../../terraform/aws/r53-zone-destroy-already-gone"
nightly = true

provider "aws" {
  affected = "< 6.29.0"
  versions = ["6.28.0", "6.30.0"]
}

apply {}

call {
  service   = "route53"
  operation = "DeleteHostedZone"
  input     = { Id = state["aws_route53_zone.preview"].zone_id }
}

destroy {
  refresh = false

  expect {
    that    = ok
    symptom = strcontains(error, "before deletion: couldn't find resource")
  }
}
