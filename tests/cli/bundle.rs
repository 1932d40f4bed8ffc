//! What goes into a bundle, and what stays out.

use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use tfrepro_cloud::{Cloud, REQUIREMENTS, Sidecar, sidecar_files, unpack_sidecar};
use tfrepro_toolchain::Toolchain;

use crate::support::bundles::{self, Entries, assert_absent, text};
use crate::support::clouds::LOCALSTACK_HOME;
use crate::support::{Project, RANDOM, Ran, cached_binary, entries, git_repository, tfrepro};

fn bundle(scenario: &str, releases: &[&str]) -> (Project, Entries) {
    let out = Project::new("");
    let mut command = tfrepro(&["bundle", &format!("scenarios/aws/{scenario}.hcl"), "--out"]);
    command.arg(out.path().join("b.zip")).args(releases.iter().flat_map(|release| ["--provider-version", release]));
    Ran::of(&mut command).exits(0).says("  issue.md\n");
    let entries = bundles::read(&out.path().join("b.zip"));
    (out, entries)
}

#[test]
fn the_issue_has_the_form_of_the_provider_and_compares_two_releases() {
    let (_out, entries) = bundle("asg-tag-recreated", &[]);
    let issue = text(&entries, "issue.md");
    for part in [
        "### Terraform and AWS Provider Version\n\nTerraform v1.",
        "+ provider registry.terraform.io/hashicorp/aws v3.4.0",
        "### Affected Resource(s) or Data Source(s)\n\n* `aws_autoscaling_group`\n\n",
        "- call: autoscaling DeleteTags(Tags)",
        "3. `terraform apply -auto-approve` **The bug shows here.**",
        "The cloud was moto 5.",
        "points at the provider",
        "--> scenario.hcl:",
    ] {
        assert!(issue.contains(part), "no `{part}` in:\n{issue}");
    }
    assert!(text(&entries, "steps/03-apply/3.4.0/plan.txt").contains("will be updated in-place"));
    assert!(text(&entries, "steps/03-apply/3.4.0/calls.json").contains("DeleteTags"));
    assert!(text(&entries, "steps/03-apply/config/zzz.auto.tfvars.json").contains("stage"));
    let manifest: serde_json::Value = serde_json::from_str(text(&entries, "manifest.json")).unwrap();
    assert_eq!(manifest["runs"][1]["tools"][1]["sha256"].as_str().unwrap().len(), 64);
    assert_absent(&entries, &[env!("CARGO_MANIFEST_DIR"), "/tmp/"]);
}

#[test]
fn a_modelled_behaviour_is_named_and_points_at_the_service() {
    let (_out, entries) = bundle("cloudcontrol-matchmaking", &[]);
    let issue = text(&entries, "issue.md");
    assert!(
        issue.contains("null-queue-arn") && issue.contains("points at the service rather than the provider"),
        "{issue}"
    );
}

#[test]
fn the_corpus_secrets_stay_out_and_a_write_only_one_too() {
    assert_absent(&bundle("secret-version-rotated-outside", &["5.25.0"]).1, &["managed-by-terraform"]);
    assert_absent(&bundle("ssm-value-to-write-only", &["6.46.0"]).1, &["kept-in-state", "never-in-state"]);
}

const PLANTED: &str = r#"
variable "key" { default = "wJalrPlantedSecretKey" }
variable "token" { sensitive = true }
variable "pin" {
  sensitive = true
  default   = "x9z1"
}

terraform {
  backend "s3" { bucket = "planted-state-bucket" }
}

provider "aws" {
  access_key = "AKIAPLANTEDPLANTED00"
  secret_key = var.key
}

resource "random_password" "made" { length = 24 }

resource "aws_ssm_parameter" "p" {
  name  = "/p"
  type  = "SecureString"
  value = jsonencode({ inner = "planted-leaf", made = random_password.made.result, file = file("${path.module}/key.txt") })
}

# Copies, none of which Terraform marks. It was written in HOME/work, and once read file("notes.txt").
resource "aws_sns_topic" "t" {
  name = "t"
  tags = {
    plain   = "a planted/token&<1> here"
    encoded = base64encode("x planted/token&<1>")
    url     = "https://example.com/?t=planted%2Ftoken%26%3C1%3E"
    json    = jsonencode({ t = "planted/token&<1>" })
    short   = "x9z1"
    longer  = "ax9z1b"
    role    = "arn:aws:iam::210987654321:role/r"
    policy  = file("policy.json")
    files   = length(fileset("${path.module}/data", "*.txt"))
    path    = "HOME:/bin"
    home    = "HOME"
    owners  = join(" ", ["310987654321", "410987654321"])
  }
}
"#;

#[test]
fn planted_secrets_get_one_stand_in_everywhere() {
    let project = Project::new("");
    let home = project.path().to_str().unwrap();
    project
        .write("main.tf", PLANTED.replace("HOME", home))
        .write("key.txt", "planted-file-content")
        .write("policy.json", "{}");
    project.write("terraform.tfvars", "token = \"planted/token&<1>\"\nstray = \"planted-stray\"\n");
    for unrelated in ["terraform.tfstate", ".env", "notes.txt", "prod.tfvars"] {
        project.write(unrelated, "planted-unrelated");
    }
    project.write("data/backup.json", r#"{"lineage": "planted"}"#);
    let check = "that = state[\"aws_sns_topic.t\"].tags.plain != \"a planted/token&<1> here\"";
    project
        .scenario("s", &format!("dependency \"random\" {{ version = \"3.6.3\" }}\napply {{\nexpect {{ {check} }}\n}}"));
    let cache = entries()[0]["binary"].as_str().unwrap().split("/entries/").next().unwrap().to_owned();
    let ran = Ran::of(project.command(&["bundle", "s.hcl"]).env("HOME", home).env("TFREPRO_CACHE_DIR", cache));
    ran.exits(0).says("  config/policy.json\n").says("config/notes.txt").says("var.token");

    let entries = bundles::read(&project.path().join("s.zip"));
    let encoded = BASE64_STANDARD.encode("x planted/token&<1>");
    assert_absent(&entries, &["planted", "Planted", "PLANTED", "\"x9z1\"", "10987654321", &encoded, home]);
    let stand_in = text(&entries, "config/terraform.tfvars").split('"').nth(1).unwrap();
    for name in [
        "scenario.hcl",
        "config/main.tf",
        "issue.md",
        "steps/01-apply/3.5.0/plan.txt",
        "steps/01-apply/3.5.0/calls.json",
    ] {
        assert!(text(&entries, name).contains(&format!("a {stand_in} here")), "{name}");
    }
    let calls = text(&entries, "steps/01-apply/3.5.0/calls.json");
    assert!(calls.contains("ax9z1b") && calls.contains(&BASE64_STANDARD.encode(format!("x {stand_in}"))), "{calls}");
    assert!(calls.contains(r#"\"made\":\"redacted-"#), "{calls}");

    let elsewhere = Project::new("");
    std::fs::rename(project.path().join("s.zip"), elsewhere.path().join("s.zip")).unwrap();
    drop(project);
    Ran::of(&mut elsewhere.command(&["replay", "s.zip"])).exits(0).says("matches the recorded verdict");
}

#[test]
fn a_secret_is_found_even_if_no_plan_succeeds() {
    let project = Project::new(
        "locals { v = \"planted-value\" }\nresource \"aws_ssm_parameter\" \"p\" {\nname = \"p\"\ntype = \"Wrong\"\nvalue = local.v\n}\n",
    );
    project.scenario("s", "plan {\nexpect {\nthat = ok\nsymptom = strcontains(error, \"Wrong\")\n}\n}");
    Ran::of(&mut project.command(&["bundle", "s.hcl"])).exits(0);
    assert_absent(&bundles::read(&project.path().join("s.zip")), &["planted"]);
}

#[test]
fn nothing_is_written_if_scrubbing_changes_the_verdict_or_there_is_none() {
    let variable =
        |name: &str, value: &str| format!("variable \"{name}\" {{\nsensitive = true\ndefault = \"{value}\"\n}}\n");
    let config = variable("harmless", "whatever-value") + &variable("telling", "twenty-letters-long!");
    let project = Project::new(&format!(
        "{config}resource \"random_pet\" \"p\" {{}}\noutput \"n\" {{ value = nonsensitive(length(var.telling) + 0 * length(var.harmless)) }}\n"
    ));
    project.write("s.hcl", format!("{RANDOM}apply {{\nexpect {{ that = output.n != 20 }}\n}}\n"));
    Ran::of(&mut project.command(&["bundle", "s.hcl"])).exits(3).says("scrubbing var.telling changes the verdict");
    project.write("s.hcl", format!("{RANDOM}apply {{\nexpect {{ that = output.absent }}\n}}\n"));
    Ran::of(&mut project.command(&["bundle", "s.hcl"])).exits(3).says("nothing was written");
    assert!(!project.path().join("s.zip").exists());
    Ran::of(&mut project.command(&["bundle", "s.hcl", "--out", "main.tf"])).exits(2).says("exists already");
}

#[test]
fn modules_overlays_and_setup_travel_and_a_long_config_keeps_the_issue_short() {
    let project = Project::new("");
    let pet = |name: &str| format!("resource \"random_pet\" \"{name}\" {{}}\n");
    let repository = git_repository(&[("main.tf", &pet("remote"))]);
    let calls = format!(
        "module \"a\" {{ source = \"../shared\" }}\nmodule \"b\" {{ source = \"git::file://{}\" }}\n",
        repository.path().display()
    );
    project
        .write("live/main.tf", calls)
        .write("live/long.tf", "# ```\n".repeat(20_000))
        .write("shared/main.tf", pet("shared"))
        .write("first/main.tf", pet("first"));
    project.write(
        "live/next/more.tf",
        format!("{}terraform {{\nbackend \"s3\" {{ secret_key = \"planted\" }}\n}}\n", pet("more")),
    );
    let steps = "mutate { overlay = \"live/next\" }\napply {\nexpect { that = length(state) != 3 }\n}\n";
    project.write("s.hcl", format!("config = \"live\"\nsetup = \"first\"\n{RANDOM}{steps}"));
    Ran::of(&mut project.command(&["bundle", "s.hcl"])).exits(0);
    let entries = bundles::read(&project.path().join("s.zip"));
    assert_absent(&entries, &["planted", "git::"]);
    assert!(text(&entries, "issue.md").chars().count() < 65_536 && text(&entries, "issue.md").contains("### Versions"));
    drop(repository);
    Ran::of(&mut project.command(&["replay", "s.zip", "--json"])).exits(0).gives("scenario", "reproduced");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_plain_commands_show_the_bug_and_its_fix() {
    let (out, bundled) = bundle("asg-lifecycle-hook", &[]);
    for (name, content) in &bundled {
        out.write(name, content);
    }
    let cached = entries();
    let platform = tfrepro_host::platform();
    let link = |binary: std::path::PathBuf, name: String| {
        std::fs::remove_file(out.write(&name, "").path().join(&name)).unwrap();
        std::os::unix::fs::symlink(binary, out.path().join(name)).unwrap();
    };
    link(cached_binary(&cached, "terraform", None), "bin/terraform".to_owned());
    out.write(
        "cli.tfrc",
        format!("provider_installation {{\nfilesystem_mirror {{ path = \"{}/mirror\" }}\n}}\n", out.path().display()),
    );
    let toolchain = Toolchain::from_env(std::sync::Arc::new(|_| {})).unwrap();
    let python = toolchain.python("moto", REQUIREMENTS).await.unwrap();
    let source = toolchain.unpack("sidecar", &sidecar_files(), unpack_sidecar).await.unwrap();
    let sidecar = Sidecar::start(&python.binary, &source.binary).unwrap();

    for (release, heartbeat) in [("5.24.0", 30), ("5.25.0", 40)] {
        let place = format!("mirror/registry.terraform.io/hashicorp/aws/{release}/{platform}/terraform-provider-aws");
        link(cached_binary(&cached, "hashicorp/aws", Some(release)), place);
        let cloud = Cloud::start(sidecar.forker.fork(Default::default()).unwrap(), None, Default::default()).unwrap();
        let home = Project::new("");
        let mut script = Command::new("sh");
        script
            .args(["reproduce.sh", release])
            .current_dir(out.path())
            .env_clear()
            .envs(cloud.environment(home.path(), &[]).unwrap());
        script.env("PATH", format!("{}/bin:{}/bin:/usr/bin:/bin", out.path().display(), LOCALSTACK_HOME.display()));
        script.envs(["HOME", "TMPDIR"].map(|name| (name, home.path()))).env("CHECKPOINT_DISABLE", "1");
        script
            .env("TF_CLI_CONFIG_FILE", out.path().join("cli.tfrc"))
            .env("REQUESTS_CA_BUNDLE", home.path().join("certificates/gateway.pem"));
        tokio::task::block_in_place(|| Ran::of(&mut script))
            .exits(0)
            .says(&format!("\"HeartbeatTimeout\": {heartbeat},"));
    }
}
