# What a report most often leaves out. An empty line parts the blocks, so none may hold one.
# Each must be valid on every major release of the aws provider that has its type.

resource "aws_vpc" "stand_in" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "stand_in" {
  vpc_id            = aws_vpc.stand_in.id
  cidr_block        = cidrsubnet(aws_vpc.stand_in.cidr_block, 8, NUMBER)
  availability_zone = element(data.aws_availability_zones.stand_in.names, NUMBER)
}

resource "aws_security_group" "stand_in" {
  vpc_id = aws_vpc.stand_in.id
}

resource "aws_route_table" "stand_in" {
  vpc_id = aws_vpc.stand_in.id
}

resource "aws_internet_gateway" "stand_in" {
  vpc_id = aws_vpc.stand_in.id
}

resource "aws_db_subnet_group" "stand_in" {
  subnet_ids = aws_subnet.stand_in[*].id
}

resource "aws_lb" "stand_in" {
  subnets = aws_subnet.stand_in[*].id
}

resource "aws_lb_target_group" "stand_in" {
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.stand_in.id
}

resource "aws_launch_template" "stand_in" {
  image_id      = data.aws_ami.stand_in.id
  instance_type = "t3.micro"
}

resource "aws_iam_role" "stand_in" {
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_iam_policy" "stand_in" {
  policy = data.aws_iam_policy_document.stand_in.json
}

resource "aws_iam_user" "stand_in" {
  name = "stand-in-${NUMBER}"
}

resource "aws_kms_key" "stand_in" {}

resource "aws_s3_bucket" "stand_in" {}

resource "aws_sns_topic" "stand_in" {}

resource "aws_sqs_queue" "stand_in" {}

resource "aws_cloudwatch_log_group" "stand_in" {}

resource "aws_secretsmanager_secret" "stand_in" {}

resource "aws_route53_zone" "stand_in" {
  name = "example.com"
}

resource "aws_ecs_cluster" "stand_in" {
  name = "stand-in-${NUMBER}"
}

resource "aws_cognito_user_pool" "stand_in" {
  name = "stand-in-${NUMBER}"
}

resource "aws_api_gateway_rest_api" "stand_in" {
  name = "stand-in-${NUMBER}"
}

resource "aws_instance" "stand_in" {
  ami           = data.aws_ami.stand_in.id
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.stand_in[0].id
}

resource "aws_network_interface" "stand_in" {
  subnet_id = aws_subnet.stand_in[0].id
}

resource "aws_eip" "stand_in" {}

resource "aws_ec2_transit_gateway" "stand_in" {}

resource "aws_lb_listener" "stand_in" {
  load_balancer_arn = aws_lb.stand_in.arn
  port              = 1000 + NUMBER
  protocol          = "HTTP"
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.stand_in.arn
  }
}

resource "aws_autoscaling_group" "stand_in" {
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = aws_subnet.stand_in[*].id
  launch_template {
    id = aws_launch_template.stand_in.id
  }
}

resource "aws_iam_instance_profile" "stand_in" {
  role = aws_iam_role.stand_in.name
}

resource "aws_ecs_task_definition" "stand_in" {
  family                = "stand-in-${NUMBER}"
  container_definitions = jsonencode([{ name = "app", image = "app", memory = 64 }])
}

resource "aws_ecr_repository" "stand_in" {
  name = "stand-in-${NUMBER}"
}

resource "aws_eks_cluster" "stand_in" {
  name     = "stand-in-${NUMBER}"
  role_arn = aws_iam_role.stand_in.arn
  vpc_config {
    subnet_ids = aws_subnet.stand_in[*].id
  }
}

resource "aws_dynamodb_table" "stand_in" {
  name         = "stand-in-${NUMBER}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_rds_cluster" "stand_in" {
  cluster_identifier  = "stand-in-${NUMBER}"
  engine              = "aurora-mysql"
  master_username     = "standin"
  master_password     = "Stand-in-password-1"
  skip_final_snapshot = true
}

resource "aws_opensearch_domain" "stand_in" {
  domain_name = "stand-in-${NUMBER}"
}

resource "aws_efs_file_system" "stand_in" {}

resource "aws_kinesis_stream" "stand_in" {
  name        = "stand-in-${NUMBER}"
  shard_count = 1
}

resource "aws_cloudwatch_event_bus" "stand_in" {
  name = "stand-in-${NUMBER}"
}

resource "aws_glue_catalog_database" "stand_in" {
  name = "stand_in_${NUMBER}"
}

resource "aws_ssm_parameter" "stand_in" {
  name  = "stand-in-${NUMBER}"
  type  = "String"
  value = "stand-in"
}

resource "aws_apigatewayv2_api" "stand_in" {
  name          = "stand-in-${NUMBER}"
  protocol_type = "HTTP"
}

data "aws_caller_identity" "stand_in" {}

data "aws_region" "stand_in" {}

data "aws_partition" "stand_in" {}

data "aws_availability_zones" "stand_in" {}

data "aws_ami" "stand_in" {
  most_recent = true
  owners      = ["amazon"]
  name_regex  = "^al2023-ami-.*-x86_64$"
}

data "aws_iam_policy_document" "stand_in" {
  statement {
    actions   = ["s3:ListBucket"]
    resources = ["*"]
  }
}

data "aws_vpc" "stand_in" {
  id = aws_vpc.stand_in.id
}

data "aws_subnet" "stand_in" {
  id = aws_subnet.stand_in[0].id
}

data "aws_security_group" "stand_in" {
  id = aws_security_group.stand_in.id
}

data "aws_iam_role" "stand_in" {
  name = aws_iam_role.stand_in.name
}

data "aws_kms_key" "stand_in" {
  key_id = aws_kms_key.stand_in.id
}

data "aws_s3_bucket" "stand_in" {
  bucket = aws_s3_bucket.stand_in.id
}

data "aws_route53_zone" "stand_in" {
  zone_id = aws_route53_zone.stand_in.zone_id
}
