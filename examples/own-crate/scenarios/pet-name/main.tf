resource "random_pet" "name" {
  length = 3
}
