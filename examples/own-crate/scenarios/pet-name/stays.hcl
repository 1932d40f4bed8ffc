title = "A name must stay as it is"

provider "random" {
  affected = []
  versions = ["3.6.3"]
}

apply {}

plan {
  expect {
    that = plan.empty
  }
}
