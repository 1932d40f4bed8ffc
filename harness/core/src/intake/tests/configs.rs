//! A report's code, and which config each piece belongs to.

use super::*;

#[test]
fn the_way_that_a_report_was_copied_makes_no_difference() {
    let as_html = |open: &str, close: &str| {
        let (before, rest) = FORM.split_once("```hcl\n").unwrap();
        let (code, after) = rest.split_once("```\n").unwrap();
        format!("{before}{open}{}{close}\n{after}", code.replace('"', "&quot;").replace('>', "&gt;"))
    };
    let bare = FORM.lines().filter(|line| !line.starts_with("```")).map(|line| line.trim_start_matches("### "));
    let clean = read(FORM);
    assert_has(&file(&clean, MAIN), "resource \"random_pet\" \"suffix\" {}\n\nresource \"aws_sqs_queue\" \"jobs\" {");
    for text in [
        Vec::from_iter(bare).join("\n"),
        FORM.replace('\n', "\r"),
        FORM.replace("  ", "\u{a0} "),
        FORM.replace("\nresource", "\n\u{200b}resource"),
        FORM.lines().map(|line| format!("> > {line}\n")).collect(),
        FORM.replace("}\n```\n", "}```\n"),
        FORM.replace("```hcl\n", "```"),
        FORM.replace("```hcl", "~~~hcl").replace("}\n```\n\n### Steps", "}\n~~~\n\n### Steps"),
        FORM.replacen("```hcl", "<!-- Such as:\n\nresource \"aws_vpc\" \"v\" {}\n-->\n```hcl", 1),
        FORM.replacen("```hcl", "```hcl\n/*\nresource \"aws_vpc\" \"v\" {}\n*/", 1),
        as_html("<pre>\n", "</pre>"),
        as_html("<details><summary>main.tf</summary><pre><code>", "</code></pre></details>"),
    ] {
        let report = read(&text);
        assert_eq!(report.title.as_deref(), Some("A queue's delay is not updated"), "{text}");
        assert_eq!(report.releases.affected().as_deref(), Some("< 3.6.0"), "{text}");
        for name in [MAIN, "stand-ins.tf"] {
            assert_eq!(code_of(&file(&report, name)), code_of(&file(&clean, name)), "{text}");
        }
        assert_eq!(steps(&report), steps(&clean), "{text}");
    }
}

#[test]
fn a_comment_above_a_block_hides_nothing() {
    for comment in ["# This is the one that fails", "# aws_sqs_queue.q will be replaced by mistake", "# main.tf:"] {
        for text in [format!("{comment}\n{QUEUE}"), fenced(&format!("{comment}\n{QUEUE}"))] {
            assert_eq!(file(&read(&text), MAIN), format!("{comment}\n{QUEUE}"));
        }
    }
}

#[test]
fn code_that_cannot_be_taken_stays_as_a_comment_and_holds_the_scenario() {
    for lost in
        ["resource \"aws_vpc\" \"v\" {\n  a b c\n}\n", "tags = {\n  a = 1\n}\n", "resorce \"aws_vpc\" \"v\" {\n}\n"]
    {
        let report = report_with(&fenced(lost));
        assert_has(&file(&report, MAIN), &comment("", lost));
        assert_has(&report.remarks[0], "line 13 of the report is no whole, valid block");
        assert!(steps(&report).starts_with("wait { duration = TODO }"));
    }
}

#[test]
fn a_second_config_or_a_diff_is_a_mutate_and_a_workaround_is_not() {
    let changed = QUEUE.replace("10", "20");
    for shown in [
        format!("Then I changed it to:\n\n{}", fenced(&changed)),
        format!("### Steps to Reproduce\n1. terraform apply\n2. Use this:\n{}3. terraform apply\n", fenced(&changed)),
        fenced("   name          = \"jobs\"\n-  delay_seconds = 10\n+  delay_seconds = 20\n"),
    ] {
        let report = report_with(&shown);
        assert!(steps(&report).starts_with("apply {} mutate { overlay = \"/c/change-1\" } apply {"), "{shown}");
        assert_eq!(code_of(&file(&report, "change-1/main.tf")), code_of(&changed));
    }
    let undone = report_with(&fenced("-  delay_seconds = 5\n+  delay_seconds = 10\n"));
    assert_has(&file(&undone, MAIN), "delay_seconds = 5");
    let only_a_diff = read(&fenced(&QUEUE.replace("  delay", "+  delay")));
    assert!(!file(&only_a_diff, MAIN).contains("delay") && file(&only_a_diff, "change-1/main.tf").contains("delay"));

    for lead_in in [
        "As a workaround, I changed it to:",
        "This works:",
        "I got around it with:",
        "With this, it is fine:",
        "This works for now:",
        "It works if I change it to:",
        "I have a workaround. Then it is:",
        "### Workaround",
        "### References",
    ] {
        let report = report_with(&format!("{lead_in}\n\n{}", fenced(&changed)));
        assert!(!steps(&report).contains("mutate"), "{lead_in}");
        assert_has(&file(&report, MAIN), "#   delay_seconds = 20");
    }
}

#[test]
fn a_config_that_could_act_on_the_host_holds_the_scenario() {
    let acting = QUEUE.replace("}\n", "  provisioner \"local-exec\" { command = \"id\" }\n}\n");
    for code in [
        fenced("data \"external\" \"e\" {}\n"),
        fenced("module \"m\" { source = \"example/m/aws\" }\n"),
        format!("Then:\n{}", fenced(&acting)),
    ] {
        let report = report_with(&format!("{code}### Actual Behavior\nError: the queue cannot be made\n"));
        assert!(steps(&report).starts_with("wait { duration = TODO }"), "{code}");
        assert_has(report.remarks.last().unwrap(), "read the config before you run it: ");
    }
}

#[test]
fn a_reports_text_stays_text() {
    let rest = "### Steps to Reproduce\n1. apply\n2. Set name to \"${file(a)}\"\n3. See\rapply {}\u{1b}\n\
                ### Actual Behavior\nError: the ${name} of %{this} is wrong\n";
    let text = report_with(rest).script.render(Path::new("c"));
    assert!(text.contains("= \"$${file(a)}\"") && text.contains("$${name} of %%{this}"), "{text}");
    assert!(text.contains("report: apply {}") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn a_working_config_gives_way_to_the_failing_one() {
    let report =
        read(&format!("Working config:\n{}Failing config:\n{}", fenced(QUEUE), fenced(&QUEUE.replace("10", "901"))));
    assert!(code_of(&file(&report, MAIN)).contains("= 901") && !steps(&report).contains("mutate"));
}

#[test]
fn modules_and_other_files_go_where_the_config_looks_for_them() {
    let root = "module \"m\" {\n  source = \"./m\"\n  text = file(\"policy.json\")\n}\n";
    let text = format!(
        "### Terraform Configuration Files\n{}m/main.tf:\n{}policy.json:\n{}Also:\n{}",
        fenced(root),
        fenced(QUEUE),
        fenced("[1]\n"),
        fenced("[2]\n")
    );
    let report = read(&text);
    assert_eq!((file(&report, "m/main.tf"), file(&report, "policy.json")), (QUEUE.to_owned(), "[1]\n".to_owned()));
    assert_has(&file(&report, MAIN), "# [2]");
    assert!(!steps(&report).contains("wait"));
}

#[test]
fn html_in_a_value_stays_and_a_block_may_stand_in_a_sentence() {
    let code =
        "resource \"aws_ses_template\" \"t\" {\n  text = \"<p>a &amp; b</p>\"\n  html = <<X\n<b>c</b> &amp;\nX\n}\n";
    let report = read(&format!("{code}It needs `resource \"aws_vpc\" \"v\" {{}}` too.\n"));
    assert_eq!(file(&report, MAIN), format!("{code}\nresource \"aws_vpc\" \"v\" {{}}\n"));
}

#[test]
fn a_config_past_the_limit_is_refused() {
    assert_has(&Report::read(&QUEUE.repeat(1001), None).unwrap_err().message, "limit of 3,000 lines");
}

#[test]
fn a_quote_that_is_missing_or_doubled_is_mended_and_marked() {
    for typed in ["\"jobs", "\"jobs\"\""] {
        let main = file(&read(&fenced(&QUEUE.replace("\"jobs\"", typed))), MAIN);
        assert!(main.starts_with("# Guess, from line 2") && main.ends_with(QUEUE), "{main}");
    }
}

#[test]
fn words_that_praise_the_config_before_make_no_workaround() {
    let changed = fenced(&QUEUE.replace("10", "20"));
    for lead_in in ["The first apply works fine. Then I change it to:", "That works.\nNow make it longer:"] {
        assert_has(&steps(&report_with(&format!("{lead_in}\n\n{changed}"))), "mutate { overlay");
    }
    let unclear = report_with(&format!("This works fine on its own. The other form:\n\n{changed}"));
    assert!(steps(&unclear).starts_with("wait { duration = TODO }"));
    assert_has(&unclear.remarks[0], "may be a workaround");

    let error = fenced("Error: the queue cannot be made\n");
    let told = format!("### Actual Behavior\nOne queue works fine. Two give:\n{error}");
    assert_has(&steps(&report_with(&told)), "the queue cannot be made");
}
