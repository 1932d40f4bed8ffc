variable "item" {
  type = map(object({ S = string }))
}

resource "aws_dynamodb_table" "settings" {
  name         = "settings"
  hash_key     = "name"
  billing_mode = "PAY_PER_REQUEST"

  attribute {
    name = "name"
    type = "S"
  }
}

resource "aws_dynamodb_table_item" "theme" {
  table_name = aws_dynamodb_table.settings.name
  hash_key   = "name"
  item       = jsonencode(var.item)
}
