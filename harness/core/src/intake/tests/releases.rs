//! The releases that a report names.

use super::*;

#[test]
fn releases_come_from_a_form_a_lock_file_or_prose() {
    for stated in [
        "AWS Provider Version\n\n5.1.0\n",
        "### AWS Provider Version\n\nI think it was v5.1\n",
        "AWS Provider Version\n\n4.0.0\n\nStack trace from the terraform-provider-aws_v5.1.0_x5 plugin:\n",
        "### Terraform and AWS Provider Version\n\nv1.14.0 and 5.1.0\n",
        "+ provider.aws v5.1.0\n",
        "+ provider hashicorp/awscc v9.9.9\n+ provider hashicorp/aws v5.1.0\n",
        "```\nprovider \"registry.terraform.io/hashicorp/aws\" {\n  version = \"5.1.0\"\n  hashes = []\n}\n```\n",
        "awscc = {\nversion = \"9.9.9\"\n}\naws = {\n version = \"~> 5.1.0\"\n}\n",
    ] {
        let report = read(&format!("{stated}{QUEUE}"));
        assert_eq!(file(&report, MAIN), QUEUE);
        assert_eq!(report.releases.reported.unwrap().version.to_string(), "5.1.0", "{stated}");
    }
    for (prose, versions, affected) in [
        ("It works on 5.8.0, and does not work with 5.9.0.", "5.8.0 5.10.0", Some(">= 5.10.0")),
        ("Broken since v5.9, fixed in 5.11.1.", "5.9.0 5.10.0 5.11.1", Some(">= 5.9.0, < 5.11.1")),
        ("Downgrading to 5.8.0 does not help. It never worked on 5.7.0.", "5.10.0", None),
        ("It was said to be fixed in 5.11.0, but it is not.", "5.10.0", None),
        ("It began when we bumped from 5.8.0 to 5.10.0.", "5.8.0 5.10.0", Some(">= 5.10.0")),
        ("It began on upgrading the aws provider from 5.8.0.", "5.8.0 5.10.0", Some(">= 5.10.0")),
        ("Downgrading the aws provider to 5.8.0 helps.", "5.8.0 5.10.0", Some(">= 5.10.0")),
        ("It worked with Terraform 1.5.0, since 1.4.2 in fact.", "5.10.0", None),
    ] {
        let releases = report_with(&format!("+ provider hashicorp/aws v5.10.0\n\n{prose}\n")).releases;
        assert_eq!(
            Vec::from_iter(releases.of_subject().map(|(stated, _)| stated.version.to_string())).join(" "),
            versions
        );
        assert_eq!(releases.affected().as_deref(), affected);
    }

    let upgrade = "It works on 5.8.0.\n### Steps to Reproduce\n1. apply\n2. Upgrade the provider\n3. plan\n\
                   ### Actual Behavior\nError: reading the queue went wrong\n";
    let wanted = r#"mutate { provider = "5.8.0" } apply {} mutate { provider = "under-test" } plan { expect {"#;
    assert_has(&steps(&report_with(upgrade)), wanted);
}

#[test]
fn prose_alone_may_name_the_release_with_the_bug() {
    let password = "resource \"random_password\" \"p\" {}\n";
    let told = |prose: &str| read(&format!("It is wrong\n\nTerraform v1.9.8\n\n{prose}\n\n{}", fenced(password)));
    for prose in [
        "It works on 3.4.3 but fails on 3.5.0.",
        "This does not work on 3.5.0. It worked on 3.4.3.",
        "Downgrading to 3.4.3 fixes it; we are on 3.5.0.",
        "Regression in random 3.5.0; 3.4.3 is fine.",
        "It does not happen on 3.4.3. It fails with 1.9.8, and happens on 3.5.0.",
    ] {
        let releases = told(prose).releases;
        let versions = Vec::from_iter(releases.of_subject().map(|(stated, _)| stated.version.to_string()));
        assert_eq!(versions, ["3.4.3", "3.5.0"], "{prose}");
        assert_eq!(releases.affected().as_deref(), Some(">= 3.5.0"));
    }
    assert_eq!(told("It is still not fixed in 3.5.0.").releases.reported.unwrap().version.to_string(), "3.5.0");
    assert!(steps(&told("It works on 3.4.3.")).starts_with("wait { duration = TODO }"));
}
