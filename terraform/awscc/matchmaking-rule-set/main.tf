variable "rules" {
  type    = string
  default = "duel"
}

resource "awscc_gamelift_matchmaking_rule_set" "all" {
  for_each = { duel = 1, squad = 4 }

  name = each.key
  rule_set_body = jsonencode({
    ruleLanguageVersion = "1.0"
    teams               = [{ name = "side", quantity = 2, minPlayers = each.value, maxPlayers = each.value }]
  })
}

resource "awscc_gamelift_matchmaking_configuration" "lobby" {
  name                    = "lobby"
  description             = "Matches players without placing them"
  flex_match_mode         = "STANDALONE"
  rule_set_name           = awscc_gamelift_matchmaking_rule_set.all[var.rules].id
  acceptance_required     = false
  request_timeout_seconds = 90
  notification_target     = "arn:aws:sns:us-east-1:123456789012:matches"
}
