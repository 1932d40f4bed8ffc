title = "The benchmark's work, for tfrepro"

provider "aws" {}

apply {}

mutate {
  vars = { max_size = 2 }
}

apply {
  expect { that = state["aws_autoscaling_group.app"].max_size == 2 }
}

destroy {}
