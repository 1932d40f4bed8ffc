# A bad release takes a count of 0 for one that was not set.

title  = "A shuffle with result_count = 0 must give an empty list"
issue  = "https://github.com/hashicorp/terraform-provider-random/issues/409"
config = "../../terraform/random/shuffle-zero-results"

provider "random" {
  affected = "< 3.6.1"
  versions = ["3.6.0", "3.6.1"]
}

apply {
  expect {
    that    = ok && state["random_shuffle.none"].result == []
    symptom = can(regex("(?s)inconsistent result after apply.*result_count", error))
  }
}
