variable "description" {
  type    = string
  default = "first"
}

resource "aws_iam_policy" "read_builds" {
  name = "read-builds"
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::arena-builds/*" }]
  })
}

resource "awscc_iam_role" "read_builds" {
  role_name           = "read-builds"
  managed_policy_arns = [aws_iam_policy.read_builds.arn]
  assume_role_policy_document = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "gamelift.amazonaws.com" } }]
  })
}

resource "awscc_gamelift_build" "arena" {
  name               = "arena"
  version            = "7"
  operating_system   = "AMAZON_LINUX_2023"
  server_sdk_version = "5.1.2"
  storage_location   = { bucket = "arena-builds", key = "arena-7.zip", role_arn = awscc_iam_role.read_builds.arn }
}

resource "awscc_gamelift_fleet" "arena" {
  name                      = "arena"
  description               = var.description
  build_id                  = awscc_gamelift_build.arena.id
  compute_type              = "EC2"
  ec2_instance_type         = "c6i.large"
  fleet_type                = "ON_DEMAND"
  certificate_configuration = { certificate_type = "DISABLED" }

  locations = [
    { location = "us-east-1", location_capacity = { min_size = 0, max_size = 2, desired_ec2_instances = 1 } },
  ]

  runtime_configuration = {
    server_processes = [{ launch_path = "/local/game/arena", parameters = "--port 7777", concurrent_executions = 1 }]
  }
}
