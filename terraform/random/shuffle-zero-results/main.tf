resource "random_shuffle" "none" {
  input        = ["north", "south"]
  result_count = 0
}
