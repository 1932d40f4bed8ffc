# Every release plans the same update. A bad one carries it out by deleting the tag and creating
# it again, which an account that insists on the tag does not allow.

title  = "Editing a group's tag must not delete it first"
issue  = "https://github.com/hashicorp/terraform/issues/25949"
config = "../../terraform/aws/asg-tag-recreated"

provider "aws" {
  affected = "< 3.5.0"
  versions = ["3.4.0", "3.5.0"]
}

apply {}

mutate {
  vars = { environment = "stage" }
}

apply "edit" {
  require {
    that = plan.changes["aws_autoscaling_group.app"].action == "update"
  }

  expect {
    that    = [for c in calls : c.operation if endswith(c.operation, "Tags") && c.operation != "DescribeTags"] == ["CreateOrUpdateTags"]
    symptom = contains(calls[*].operation, "DeleteTags")
    message = "one call must change the tag in place"
  }
}

# Stands in for a service control policy that protects the tag. A good release never meets it.
fault {
  service   = "autoscaling"
  operation = "DeleteTags"
  when      = contains(input.Tags[*].Key, "environment")
  error     = "AccessDenied"
  message   = "a service control policy protects this tag"
  status    = 403
  optional  = true
}

mutate {
  vars = { environment = "prod" }
}

apply "edit under the policy" {
  expect {
    that    = ok
    symptom = strcontains(error, "AccessDenied: a service control policy protects this tag")
    message = "the edit must not need permission to delete the tag"
  }
}

call "tags" {
  service   = "autoscaling"
  operation = "DescribeTags"
  input     = { Filters = [{ Name = "key", Values = ["environment"] }] }

  expect {
    that    = one(result.Tags).Value == "prod"
    symptom = one(result.Tags).Value == "stage"
    message = "the live tag must have the new value"
  }
}
