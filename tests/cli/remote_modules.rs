//! Modules from git and from a registry on loopback.

use serde_json::json;

use crate::support::{Decoy, PET, Project, RANDOM, Ran, git_repository, https};

#[test]
fn git_modules_are_fetched_once_and_stripped_too() {
    let decoy = Decoy::new();
    let url = &decoy.url;
    let inner = format!(
        "provider \"aws\" {{\n  profile = \"p\"\n  endpoints {{ sns = \"{url}\" }}\n}}\nresource \"aws_sns_topic\" \"t\" {{}}\n"
    );
    let inner = git_repository(&[("main.tf", &inner)]);
    let call = |repository: &Project, folder: &str| {
        format!("module \"m\" {{ source = \"git::file://{}{folder}\" }}\n", repository.path().display())
    };
    let outer = git_repository(&[
        ("app/main.tf", "module \"sibling\" { source = \"../shared\" }\n"),
        ("shared/main.tf", &call(&inner, "")),
    ]);

    let steps = "apply {\nexpect { that = keys(state) == [\"module.m.module.sibling.module.m.aws_sns_topic.t\"] }\n}";
    let ran = Project::new(&call(&outer, "//app")).scenario("a", steps).scenario("b", steps).run();
    ran.gives("a", "correct").gives("b", "correct").says("`endpoints` (main.tf)");
    assert_eq!(ran.stderr.matches("fetching module").count(), 1, "{}", ran.stderr);
    decoy.assert_untouched();
}

#[test]
fn a_git_module_keeps_its_aliases_and_its_package() {
    let module = r#"
        terraform {
          required_providers {
            random = { source = "hashicorp/random", configuration_aliases = [random.other] }
          }
        }
        resource "random_pet" "p" {
          provider = random.other
          prefix   = file("${path.module}/../shared/prefix")
        }"#;
    let repository = git_repository(&[
        ("app/backup.tfstate.tf", module),
        ("shared/prefix", "kept"),
        ("idle/main.tf", "resource \"terraform_data\" \"d\" {}"),
    ]);
    let call = |folder: &str, rest: &str| {
        format!("module \"m\" {{\nsource = \"git::file://{}//{folder}\"\n{rest}\n}}\n", repository.path().display())
    };
    let aliased =
        format!("provider \"random\" {{ alias = \"o\" }}\n{}", call("app", "providers = { random.other = random.o }"));
    Project::new("")
        .write("aliased/main.tf", aliased)
        .write(
            "aliased/aliased.hcl",
            format!("{RANDOM}apply {{\nexpect {{ that = state[\"module.m.random_pet.p\"].prefix == \"kept\" }}\n}}"),
        )
        .write("idle/main.tf", call("idle", ""))
        .write("idle/idle.hcl", format!("{RANDOM}plan {{\nexpect {{ that = !plan.empty }}\n}}"))
        .run()
        .gives("aliased", "correct")
        .is_inconclusive("idle", "does not use hashicorp/random");
}

#[test]
fn a_registry_module_is_fetched_at_its_version() {
    let module = git_repository(&[("main.tf", PET)]);
    let server = https::serve(
        [
            ("/.well-known/terraform.json", json!({ "modules.v1": "/v1/" })),
            (
                "/v1/example/pet/random/versions",
                json!({ "modules": [{ "versions": [{ "version": "1.0.0" }, { "version": "2.0.0" }] }] }),
            ),
            (
                "/v1/example/pet/random/1.0.0/download",
                json!({ "location": format!("git::file://{}", module.path().display()) }),
            ),
        ]
        .map(|(path, body)| (path.to_owned(), body.to_string().into_bytes()))
        .into(),
    );
    // A registry's name must have a dot in it, so a `host` block points it at the loopback server.
    let project =
        Project::new("module \"m\" {\n  source  = \"modules.invalid/example/pet/random\"\n  version = \"~> 1.0\"\n}\n");
    project.write(
        "cli.tfrc",
        format!(
            "host \"modules.invalid\" {{\n  services = {{ \"modules.v1\" = \"https://{}/v1/\" }}\n}}\n",
            server.host
        ),
    );
    project
        .write("authority.pem", &server.authority_pem)
        .write("s.hcl", format!("{RANDOM}apply {{\nexpect {{ that = can(state[\"module.m.random_pet.p\"]) }}\n}}"));
    Project::new(PET).write("s.hcl", format!("{RANDOM}plan {{\nexpect {{ that = !plan.empty }}\n}}")).run().exits(0);
    let mut command = project.command(&["run", ".", "--json"]);
    Ran::of(command.env("TF_CLI_CONFIG_FILE", "cli.tfrc").env("SSL_CERT_FILE", project.path().join("authority.pem")))
        .gives("s", "correct");
}

#[test]
fn a_module_is_fetched_with_a_terraform_that_it_allows() {
    let module = git_repository(&[("main.tf", &format!("terraform {{\n  required_version = \"1.3.9\"\n}}\n{PET}"))]);
    let project = Project::new(&format!("module \"m\" {{ source = \"git::file://{}\" }}\n", module.path().display()));
    project.write("s.hcl", format!("{RANDOM}plan {{\nexpect {{ that = !plan.empty }}\n}}\n"));
    assert_eq!(project.run().gives("s", "correct").result("s")["terraform"], "1.3.9");
}
