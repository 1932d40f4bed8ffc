//! Pieces of configs and scenarios that many tests share.

/// The release that tests use unless they are about another: small, and quick to start.
pub const AWS: &str = "provider \"aws\" {\n  versions = [\"3.5.0\"]\n}\n";

/// For tests that need no cloud.
pub const RANDOM: &str = "provider \"random\" {\n  versions = [\"3.6.3\"]\n}\n";
pub const PET: &str = "resource \"random_pet\" \"p\" {}\n";

pub const TIME: &str = "provider \"time\" {\n  versions = [\"0.14.0\"]\n}\n";

/// A resource of `TIME` that takes so long to create.
pub fn sleep_of(duration: &str) -> String {
    format!("resource \"time_sleep\" \"nap\" {{\n  create_duration = \"{duration}\"\n}}\n")
}

pub const PARAMETER: &str = r#"
variable "value" { default = "one" }

resource "aws_ssm_parameter" "p" {
  name  = "/demo/p"
  type  = "String"
  value = var.value
}
"#;

/// moto drops the class, and a correction puts it back.
pub const LOG_GROUP: &str =
    "resource \"aws_cloudwatch_log_group\" \"g\" {\n  name = \"g\"\n  log_group_class = \"INFREQUENT_ACCESS\"\n}\n";

/// Neither moto nor a correction has this service.
pub const MONITOR: &str = "resource \"aws_rum_app_monitor\" \"m\" {\n  name = \"m\"\n  domain = \"example.com\"\n}\n";

/// Random 3.6.0 fails on an edit of this.
pub const SHUFFLE: &str = "resource \"random_shuffle\" \"s\" {\n  input = [\"a\", \"b\"]\n  result_count = 1\n}\n";

/// A check whose symptom is any failure of its step.
pub const ANY_FAILURE: &str = "expect {\nthat = ok\nsymptom = !ok\n}";

/// A resource of no provider, with a provisioner that runs `command`.
pub fn data_that_runs(command: &str) -> String {
    format!("resource \"terraform_data\" \"d\" {{\nprovisioner \"local-exec\" {{ command = \"{command}\" }}\n}}\n")
}

/// `PET`, with a provisioner that runs `command`.
pub fn pet_that_runs(command: &str) -> String {
    format!("resource \"random_pet\" \"p\" {{\n  provisioner \"local-exec\" {{ command = \"{command}\" }}\n}}\n")
}
