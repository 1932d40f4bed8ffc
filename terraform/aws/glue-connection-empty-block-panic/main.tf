resource "aws_glue_connection" "warehouse" {
  name            = "warehouse"
  connection_type = "NETWORK"

  physical_connection_requirements {}
}
