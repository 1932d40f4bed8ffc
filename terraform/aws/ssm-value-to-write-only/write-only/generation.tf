resource "terraform_data" "generation" {
  input = 1
}
