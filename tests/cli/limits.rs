//! Input past a stated limit is refused by name, within a cap on memory and processor time.

use std::fs::File;

use crate::support::{ANY_FAILURE, PET, Project, RANDOM, Ran};

fn capped(project: &Project, arguments: &str) -> Ran {
    let script = format!("ulimit -v 1000000; ulimit -t 30; exec \"$TFREPRO\" {arguments}");
    Ran::of(&mut project.around("sh", &["-c", &script]))
}

fn check(project: &Project) -> Ran {
    capped(project, "check s.hcl")
}

fn expecting(that: &str) -> Project {
    let project = Project::new(PET);
    project.write("s.hcl", format!("{RANDOM}plan {{\nexpect {{ that = {that} }}\n}}\n"));
    project
}

#[test]
fn a_scenario_has_a_size_a_number_of_steps_a_depth_and_a_bound_on_work() {
    let nested = |open: &str, core: &str, close: &str, depth: usize| {
        format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
    };
    for (that, limit) in [
        (format!("\"{}\" == \"\"", "x".repeat(1_000_000)), "limit of 1 MB"),
        (format!("true }}\n}}\n{}plan {{\nexpect {{ that = true", "plan {}\n".repeat(1000)), "at most 1000 steps"),
        (nested("(", "true", ")", 10_000), "at most 64 nested levels"),
        (format!("[1]{} == 1", "[*]".repeat(1000)), "limit of 64 steps"),
        (nested("[for a in range(1000) : ", "a", "]", 4) + " == 1", "2 million operations"),
        ("[for a in range(1000) : regexall(\".{999}${a}\", \"\")] == 1".to_owned(), "2 million operations"),
        (format!("regexall(\".*[^A-Z]|[A-Z]\", \"{}\") == 1", "A".repeat(200_000)), "2 million operations"),
        (format!("regexall(\"{}\", \"{}\") == 1", "()".repeat(200), "A".repeat(200_000)), "2 million operations"),
        (nested("replace(", "\"aa\"", ", \"a\", \"aaaaaaaaaaaaaaaa\")", 20) + " == 1", "2 million operations"),
        (nested("[for a in [", "1", "] : [a, a, a, a, a, a, a, a]][0]", 14) + " == 1", "2 million operations"),
        (
            nested("[for a in [", "\"a\"", "] : \"${a}${a}${a}${a}${a}${a}${a}${a}\"][0]", 14) + " == 1",
            "2 million operations",
        ),
    ] {
        check(&expecting(&that)).exits(2).says(limit);
    }
    check(Project::new(PET).write("s.hcl", format!("vars = {}", "a/a/(".repeat(40))))
        .exits(2)
        .says("past its time limit");
}

#[test]
fn a_state_a_variable_file_and_a_report_have_a_size_and_a_depth() {
    let project = Project::new(&format!("variable \"v\" {{ default = 1 }}\n{PET}"));
    let upgrade = "upgrade infra --from 3.1.0 --to 3.4.1";
    project.write("infra/main.tf", project.read("main.tf"));
    for (name, size) in [("large.tfstate", 200_000_001), ("large.tfvars", 100_000_001), ("large.md", 1_000_001)] {
        File::create(project.path().join(name)).unwrap().set_len(size).unwrap();
    }
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    project.write("deep.tfstate", format!("{{\"version\": 4, \"resources\": {deep}}}"));
    project.write("deep.tfvars", format!("v = {deep}"));
    project.write("deep.tfvars.json", format!("{{\"v\": {deep}}}"));
    for (arguments, limit) in [
        (format!("{upgrade} --state large.tfstate"), "limit of 200 MB"),
        (format!("{upgrade} --state /dev/zero"), "not a regular file"),
        (format!("{upgrade} --state deep.tfstate"), "recursion limit"),
        (format!("{upgrade} --var-file large.tfvars"), "at most 100 MB"),
        (format!("{upgrade} --var-file deep.tfvars"), "at most 64 nested levels"),
        (format!("{upgrade} --var-file deep.tfvars.json"), "recursion limit"),
        ("new bug.hcl --from-report large.md".to_owned(), "1 MB"),
    ] {
        capped(&project, &arguments).exits(2).says(limit);
    }
}

#[test]
fn links_that_fork_without_end_are_past_the_limit_of_a_config() {
    let project = expecting("plan.empty");
    for level in 0..30 {
        let folder = project.path().join(format!("f{level}"));
        std::fs::create_dir_all(&folder).unwrap();
        for name in ["a", "b"] {
            std::os::unix::fs::symlink(format!("../f{}", level + 1), folder.join(name)).unwrap();
        }
    }
    check(&project).exits(2).says("10,000 files or folders");
}

#[test]
fn a_module_is_loaded_once_however_many_ways_lead_to_it() {
    let calls =
        |next: &str| format!("module \"a\" {{ source = \"{next}\" }}\nmodule \"b\" {{ source = \"{next}\" }}\n");
    let project = expecting("plan.empty");
    // There are 2^40 ways to the last of these.
    for level in 0..40 {
        project.write(&format!("m{level}/main.tf"), calls(&format!("../m{}", level + 1)));
    }
    project.write("m40/main.tf", "").write("calls.tf", calls("./m0"));
    check(&project).exits(0);
}

#[test]
fn messages_that_were_cut_give_no_verdict_and_a_chatty_provisioner_cuts_none() {
    let long = "join(\"\", [for a in range(1000) : format(\"%09000d\", a)])";
    let unmet = format!("{{\ncondition = random_pet.p.id == \"\"\nerror_message = {long}\n}}\n");
    let failing = format!("output \"o\" {{\nvalue = 1\nprecondition {unmet}}}\n");
    let warning = format!("check \"c\" {{\nassert {unmet}}}\n");
    let chatty = "resource \"terraform_data\" \"d\" {\nprovisioner \"local-exec\" { command = \"yes $(printf %01000d 0) | head -n 10000\" }\n}\n";
    for (config, verdict) in [(&*failing, "inconclusive"), (&*warning, "inconclusive"), (chatty, "correct")] {
        let project = Project::new(&format!("{PET}{config}"));
        let ran =
            project.write("s.hcl", format!("{RANDOM}apply {{\nexpect {{\nthat = ok\nsymptom = !ok\n}}\n}}\n")).run();
        let result = ran.gives("s", verdict).result("s");
        assert_eq!(result["cause"].to_string().contains("limit of 8 MB"), verdict == "inconclusive");
        assert!(result["steps"][0]["error"].as_str().unwrap().len() < 8_100_000);
        assert_eq!(result["shrugged_off"], serde_json::json!([]));
    }
}

#[test]
fn limits_on_open_files_and_on_their_size_end_no_run_without_a_word() {
    let project = Project::new(PET);
    for name in ["a", "b", "c", "d"] {
        project.write(&format!("{name}.hcl"), format!("{RANDOM}apply {{\n{ANY_FAILURE}\n}}\n"));
    }
    let under = |limit: &str| {
        Ran::of(
            &mut project.around("sh", &["-c", &format!("ulimit {limit} && exec \"$TFREPRO\" run . --json --jobs 4")]),
        )
    };
    under("-S -n 40").exits(0);
    let ran = under("-f 1");
    assert_eq!(ran.exits(3).verdicts(), ["inconclusive"; 4]);
    assert!(ran.stderr.to_lowercase().contains("file too large"), "{}", ran.stderr);
    ran.says("`ulimit -f`");
}
