# The extra call fails for callers who lack the permission. The load balancer sleeps for a minute.

title   = "A TCP listener with no idle timeout must not set one"
issue   = "https://github.com/hashicorp/terraform-provider-aws/issues/40000"
config  = "../../terraform/aws/listener-needless-modify-attributes"
nightly = true

provider "aws" {
  affected = ">= 5.73.0, < 5.75.0"
  versions = ["5.74.0", "5.75.0"]
}

apply {
  expect {
    that    = !contains(calls[*].operation, "ModifyListenerAttributes")
    symptom = [for c in calls : c.input.Attributes[*].Key if c.operation == "ModifyListenerAttributes"] == [["tcp.idle_timeout.seconds"]]
  }
}
