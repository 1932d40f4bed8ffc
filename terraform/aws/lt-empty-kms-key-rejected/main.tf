resource "aws_launch_template" "builder" {
  name = "builder"

  block_device_mappings {
    device_name = "/dev/sdf"

    ebs {
      kms_key_id  = ""
      volume_size = 100
    }
  }
}
