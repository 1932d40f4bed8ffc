# AWS rejects a delete by ARN, and moto calls it "not found". The request is the evidence on both.

title   = "A parameter imported by ARN must be deleted by name"
issue   = "https://github.com/hashicorp/terraform-provider-aws/pull/39067"
config  = "../../terraform/aws/ssm-import-by-arn"
nightly = true

provider "aws" {
  affected = "> 5.49.0, < 5.65.0"
  versions = ["5.64.0", "5.65.0"]
}

call "caller" {
  service   = "sts"
  operation = "GetCallerIdentity"
}

call {
  service   = "ssm"
  operation = "PutParameter"
  input     = { Name = "/site/motd", Type = "String", Value = "welcome" }
}

import {
  address = "aws_ssm_parameter.motd"
  id      = "arn:aws:ssm:us-east-1:${steps.caller.result.Account}:parameter/site/motd"
  keep    = true
}

destroy {
  expect {
    that    = [for c in calls : c.input.Name if c.operation == "DeleteParameter"] == ["/site/motd"]
    symptom = anytrue([for c in calls : startswith(c.input.Name, "arn:") if c.operation == "DeleteParameter"])
  }
}
