# bcrypt refuses more than 72 bytes, so the provider must cut the password before it hashes it.

title  = "A password longer than 72 characters must be created"
issue  = "https://github.com/hashicorp/terraform-provider-random/issues/397"
config = "../../terraform/random/password-too-long-for-bcrypt"

provider "random" {
  affected = "3.5.0"
  versions = ["3.5.0", "3.5.1"]
}

apply {
  expect {
    that    = ok
    symptom = strcontains(error, "password length exceeds 72 bytes")
  }
}
