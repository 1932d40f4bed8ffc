# No later plan shows this: only the live item does. 4.19.0 has the fix, but conda-forge has nothing
# from 4.15 to 4.22.

title   = "An attribute removed from a table item must leave the live item"
issue   = "https://github.com/hashicorp/terraform-provider-aws/pull/25326"
config  = "../../terraform/aws/dynamodb-item-attribute-removal"
nightly = true

vars = { item = { name = { S = "theme" }, mode = { S = "dark" }, accent = { S = "teal" } } }

provider "aws" {
  affected = "< 4.19.0"
  versions = ["4.14.0", "4.23.0"]
}

apply {}

mutate {
  vars = { item = { name = { S = "theme" }, mode = { S = "dark" } } }
}

apply "remove" {
  require {
    that = plan.changes["aws_dynamodb_table_item.theme"].action == "update"
  }
}

call "live item" {
  service   = "dynamodb"
  operation = "GetItem"
  input     = { TableName = "settings", Key = { name = { S = "theme" } } }

  expect {
    that    = keys(result.Item) == ["mode", "name"]
    symptom = keys(result.Item) == ["accent", "mode", "name"]
  }
}
