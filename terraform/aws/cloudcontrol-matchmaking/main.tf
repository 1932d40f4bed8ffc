variable "rules" {
  type    = string
  default = "duel"
}

resource "aws_cloudcontrolapi_resource" "rules" {
  for_each = toset(["duel", "squad"])

  type_name     = "AWS::GameLift::MatchmakingRuleSet"
  desired_state = jsonencode({ Name = each.key, RuleSetBody = jsonencode({ ruleLanguageVersion = "1.0" }) })
}

resource "aws_cloudcontrolapi_resource" "lobby" {
  type_name = "AWS::GameLift::MatchmakingConfiguration"
  desired_state = jsonencode({
    Name                  = "lobby"
    FlexMatchMode         = "STANDALONE"
    RuleSetName           = aws_cloudcontrolapi_resource.rules[var.rules].id
    AcceptanceRequired    = false
    RequestTimeoutSeconds = 90
  })
}
