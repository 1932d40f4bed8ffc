# The aws provider's generic resource patches with `replace`, as awscc did before 0.78.0.

title  = "Editing a write-only value through Cloud Control must be sent as an add"
issue  = "https://github.com/hashicorp/terraform-provider-awscc/issues/1149"
config = "../../terraform/aws/cloudcontrol-write-only"

provider "aws" {
  affected = ">= 0.0.0"
  versions = ["5.25.0"]
}

apply {
  require {
    that    = !can(jsondecode(state["aws_cloudcontrolapi_resource.template"].properties).LaunchTemplateData)
    message = "a write-only value is never read back"
  }
}

mutate {
  vars = { instance_type = "t3.small" }
}

apply "edit" {
  expect {
    that    = ok
    symptom = strcontains(error, "writeOnlyProperties [/properties/LaunchTemplateData] can only be updated using 'add' operation")
  }
}
