# The benchmark's work, for `terraform test`, which destroys at the end by itself.

run "create" {}

run "edit" {
  variables {
    max_size = 2
  }

  assert {
    condition     = aws_autoscaling_group.app.max_size == 2
    error_message = "the edit was not applied"
  }
}
