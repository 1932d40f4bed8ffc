//! What loading a scenario and its configs from the disk accepts and refuses. Nothing here needs Terraform.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;
use tfrepro_core::source::Mistake;
use tfrepro_runner::Loaded;

const RANDOM: &str = "provider \"random\" {}\n";
const PET: &str = "variable \"value\" { default = 1 }\nresource \"random_pet\" \"p\" { length = var.value }\n";
const PLAN: &str = "plan {\nexpect { that = plan.empty }\n}\n";

type Loading = Result<Arc<Loaded>, Vec<Mistake>>;

/// A valid scenario and its config, for a test to spoil.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("main.tf", PET).scenario("");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// `steps` start on line 2.
    fn scenario(&self, steps: &str) -> &Self {
        self.write("scenario.hcl", format!("{RANDOM}{steps}\n{PLAN}"))
    }

    fn load(&self) -> Loading {
        Loaded::read(&self.path("scenario.hcl"))
    }

    fn load_as_bundle(&self) -> Loading {
        Loaded::read_bundled(&self.0.path().canonicalize().unwrap(), "b.zip".as_ref())
    }
}

#[track_caller]
fn assert_says(mistake: &Mistake, parts: &[&str]) {
    let report = mistake.to_string();
    for part in parts {
        assert!(report.contains(part), "no `{part}` in: {report}");
    }
}

#[track_caller]
fn assert_refused(loading: Loading, parts: &[&str]) {
    match loading {
        Ok(_) => panic!("accepted, in place of {parts:?}"),
        Err(mistakes) => assert_says(&mistakes[0], parts),
    }
}

mod mistakes {
    use super::{Folder, assert_refused};

    #[test]
    fn what_matches_nothing_is_refused_at_its_line() {
        for (step, message) in [
            ("vars = { valeu = 1 }", "did you mean `value`?"),
            ("mutate { vars = { other = 1 } }", "declares no variable `other`"),
            ("mutate { set = { \"random_pet.q.length\" = 1 } }", "`set` matches nothing"),
            ("mutate { set = { \"local.none\" = 1 } }", "`set` matches nothing"),
            ("mutate { unset = [\"random_pet.p.prefix\"] }", "`unset` matches nothing"),
            ("plan { target = [\"random_pet.pp\"] }", "did you mean `random_pet.p`?"),
            ("plan { replace = [\"randm_pet.p\"] }", "did you mean `random_pet.p`?"),
            ("dependency \"time\" { version = \"0.9.0\" }", "does not use hashicorp/time"),
            ("quirk \"null-queue-arns\" {}", "did you mean `null-queue-arn`?"),
        ] {
            assert_refused(Folder::new().scenario(step).load(), &["scenario.hcl:2:", message]);
        }
    }

    #[test]
    fn some_check_must_run_on_the_release_under_test() {
        assert_refused(Folder::new().scenario("mutate { provider = \"3.5.1\" }").load(), &["under-test"]);
    }

    #[test]
    fn a_variables_file_must_parse() {
        let loading = Folder::new().write("terraform.tfvars", "value = “2”\n").load();
        assert_refused(loading, &["terraform.tfvars:1", "straight double quotes"]);
    }
}

mod limits {
    use std::fs::File;
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::{Folder, assert_refused};

    fn with_a_large_file(name: &str) -> Folder {
        let folder = Folder::new();
        folder.write(name, "");
        File::create(folder.path(name)).unwrap().set_len(100_000_001).unwrap();
        folder
    }

    #[test]
    fn a_config_has_a_size_in_which_terraforms_own_folder_does_not_count() {
        assert_refused(with_a_large_file("large").load(), &["limit of 100 MB"]);
        with_a_large_file(".terraform/large").load().unwrap();
    }

    #[test]
    fn a_config_has_a_number_of_files() {
        let folder = Folder::new();
        for number in 0..10_001 {
            folder.write(&format!("many/{number}"), "");
        }
        assert_refused(folder.load(), &["10,000 files"]);
    }

    #[test]
    fn a_link_may_not_lead_back_to_its_folder() {
        let folder = Folder::new();
        symlink(".", folder.path("circle")).unwrap();
        assert_refused(folder.load(), &["loop"]);
    }

    #[test]
    fn an_editors_socket_is_passed_over() {
        let folder = Folder::new();
        std::os::unix::net::UnixListener::bind(folder.path(".nvim.sock")).unwrap();
        assert!(folder.load().is_ok());
    }

    #[test]
    fn a_pipe_is_not_read() {
        let folder = Folder::new();
        assert!(Command::new("mkfifo").arg(folder.path("pipe.tf")).status().unwrap().success());
        assert_refused(folder.load(), &["not a regular file"]);
    }
}

mod bundles {
    use super::{Folder, assert_refused};

    #[test]
    fn nothing_outside_the_bundle_is_read() {
        Folder::new().load_as_bundle().unwrap();
        let outside = Folder::new();
        let absolute = outside.0.path().to_str().unwrap();
        let climbing = format!("{}{absolute}", "../".repeat(20));
        for path in [absolute, &climbing, "../"] {
            for step in [
                format!("config = \"{path}\""),
                format!("setup = \"{path}\""),
                format!("mutate {{ overlay = \"{path}\" }}"),
            ] {
                assert_refused(Folder::new().scenario(&step).load_as_bundle(), &["lies outside the bundle"]);
            }
            let module = format!("module \"m\" {{ source = \"{path}\" }}\n");
            assert_refused(Folder::new().write("more.tf", module).load_as_bundle(), &["lies outside the bundle"]);
        }
    }

    #[test]
    fn a_module_whose_source_is_computed_is_refused() {
        for (name, code) in [
            ("m.tf", "module \"m\" { source = (\"/elsewhere\") }"),
            ("m.tf", "module \"m\" { source = var.source }"),
            ("m.tf.json", "{\"module\": {\"m\": {\"source\": \"./${local.source}\"}}}"),
        ] {
            assert_refused(Folder::new().write(name, code).load_as_bundle(), &["`source` must be a plain string"]);
        }
    }
}

mod trust {
    use super::{Folder, assert_says};

    /// `code` goes into a module, and has what needs trust on its second line.
    #[track_caller]
    fn assert_needs_trust(name: &str, code: &str, what: &str) {
        let folder = Folder::new();
        folder.write("call.tf", "module \"m\" { source = \"./m\" }\n").write(&format!("m/{name}"), code);
        let mistake = folder.load().unwrap().refuse_host_access().unwrap_err();
        assert_says(&mistake, &[what, &format!("{name}:2"), "--trust"]);
    }

    #[test]
    fn a_provider_or_data_source_that_can_act_on_the_host_needs_trust() {
        Folder::new().load().unwrap().refuse_host_access().unwrap();
        assert_needs_trust("x.tf", "\ndata \"external\" \"e\" {}\n", "hashicorp/external");
        assert_needs_trust("x.tf", "\ndata \"terraform_remote_state\" \"e\" {}\n", "terraform_remote_state");
        assert_needs_trust("x.tf", "check \"c\" {\ndata \"http\" \"e\" {}\n}\n", "hashicorp/http");
        let renamed = "terraform {\nrequired_providers { time = { source = \"example/time\" } }\n}\n";
        assert_needs_trust("x.tf", renamed, "example/time");
    }

    #[test]
    fn a_provisioner_needs_trust_wherever_it_stands() {
        let provisioner = "provisioner \"local-exec\" { command = \"true\" }";
        assert_needs_trust(
            "x.tf",
            &format!("resource \"terraform_data\" \"d\" {{\n{provisioner}\n}}\n"),
            "a provisioner",
        );
        assert_needs_trust("x.tf", &format!("removed {{\n{provisioner}\n}}\n"), "a provisioner");
        let json = "{\"resource\": {\"terraform_data\": {\"d\": [{\n\"provisioner\": {}}]}}}";
        assert_needs_trust("x.tf.json", json, "a provisioner");
    }
}
