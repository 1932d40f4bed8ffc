resource "aws_secretsmanager_secret" "api_key" {
  name = "api-key"
}

resource "aws_secretsmanager_secret_version" "api_key" {
  secret_id      = aws_secretsmanager_secret.api_key.id
  secret_string  = "managed-by-terraform"
  version_stages = ["AWSCURRENT"]
}
