use super::*;
use crate::scenario::Scenario;

const FORM: &str = include_str!("../../../../tests/fixtures/report.md");
const QUEUE: &str = "resource \"aws_sqs_queue\" \"q\" {\n  name          = \"jobs\"\n  delay_seconds = 10\n}\n";

fn read(text: &str) -> Report {
    Report::read(text, None).unwrap()
}

fn fenced(code: &str) -> String {
    format!("```\n{code}```\n")
}

/// A report about one queue, with more under its headings.
fn report_with(rest: &str) -> Report {
    read(&format!("A queue is wrong\n\n### Terraform Configuration Files\n\n{}\n{rest}", fenced(QUEUE)))
}

fn file(report: &Report, name: &str) -> String {
    String::from_utf8(report.files[Path::new(name)].clone()).unwrap()
}

fn code_of(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ")
}

/// On one line, without comments. Steps with no gap must load, with their configs.
fn steps(report: &Report) -> String {
    let text = report.script.render(Path::new("/c"));
    if !report.script.has_gaps() {
        let in_folder = |(path, content): (&PathBuf, &Vec<u8>)| {
            (Path::new("/c").join(path), String::from_utf8_lossy(content).into())
        };
        let files: Arc<dyn crate::files::Files> = Arc::new(InMemory(report.files.iter().map(in_folder).collect()));
        let scenario = Scenario::parse(&Source::new("/c/s.hcl", format!("provider \"aws\" {{}}\n{text}")));
        scenario
            .unwrap_or_else(|mistakes| panic!("{}\n{text}", mistakes[0]))
            .load_configs(&mut crate::config::Library::new(files, None))
            .unwrap();
    }
    code_of(&text)
}

#[track_caller]
fn assert_has(text: &str, piece: &str) {
    assert!(text.contains(piece), "no {piece:?} in:\n{text}");
}

fn symptom_for(output: &str) -> String {
    let steps = steps(&report_with(&format!("### Actual Behavior\n\nIt fails:\n\n{}", fenced(output))));
    steps.split("symptom = ").nth(1).unwrap().split(" } }").next().unwrap().to_owned()
}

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
fn what_the_reporter_blanked_out_is_filled_in_and_marked() {
    let code = "resource “aws_subnet” “s” {\n  vpc_id = <your vpc>\n  ...\n  cidr_block = \"10.0.0.0/24\" <-- here\n";
    let report = read(&fenced(code));
    assert_has(&file(&report, MAIN), "# Guess, from line 2 of the report");
    assert_has(
        &code_of(&file(&report, MAIN)),
        "vpc_id = local.stand_in_vpc_id cidr_block = \"10.0.0.0/24\" # <-- here }",
    );
    assert_has(&file(&report, "stand-ins.tf"), "stand_in_vpc_id = aws_vpc.stand_in.id");
}

#[test]
fn what_is_not_defined_gets_a_stand_in() {
    let code = r#"
variable "sizes" { type = list(object({ port = number })) }
resource "aws_lb" "l" {
  provider        = aws.west
  name            = "${var.app.name}-${data.aws_region.here.name}"
  subnets         = module.network.private_subnets
  security_groups = [aws_security_group.web.id]
  idle_timeout    = var.timeout
  depends_on      = [aws_flow_log.all]
  tags            = { a = aws_subnet.inner[0].id, b = aws_db_instance.main.arn, c = var.given }
}
"#;
    let report = read(&(fenced(code) + &fenced("given = \"by the report\"\n")));
    let stand_ins = code_of(&file(&report, "stand-ins.tf"));
    for made in [
        r#"provider "aws" { alias = "west" }"#,
        r#"variable "app" { default = { name = "xname" } }"#,
        r#"variable "timeout" { default = 60 }"#,
        r#"variable "given" { default = "by the report" }"#,
        r#"data "aws_region" "here" {}"#,
        r#"resource "aws_subnet" "inner" { count = 3 vpc_id = aws_vpc.stand_in.id"#,
        "stand_in_module_network_private_subnets = aws_subnet.stand_in[*].id",
    ] {
        assert_has(&stand_ins, made);
    }
    assert_eq!(stand_ins.matches("resource \"aws_vpc\"").count(), 1);
    assert_has(&file(&report, "stand-ins.auto.tfvars"), "sizes = [{ port = 443 }]");
    assert_has(&file(&report, MAIN), "[terraform_data.stand_in_aws_flow_log_all]");
    assert_has(&file(&report, MAIN), "b = local.stand_in_aws_db_instance_main.arn");
    assert!(!steps(&report).contains("wait"));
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
fn a_change_that_the_steps_spell_out_is_a_mutate() {
    let set = |name: &str, value: &str| format!("mutate {{ set = {{ \"aws_sqs_queue.q.{name}\" = {value} }} }}");
    let unset = "mutate { unset = [\"aws_sqs_queue.q.delay_seconds\"] }";
    for (words, wanted) in [
        ("Change `delay_seconds` to 20 and apply again", format!("apply {{}} {} apply {{", set("delay_seconds", "20"))),
        ("Set the name to `jobs-2`", set("name", "\"jobs-2\"")),
        ("Add `fifo_queue = true`", set("fifo_queue", "true")),
        ("Increase the delay seconds", set("delay_seconds", "11")),
        (
            "Update delay_seconds from 5 to 10",
            format!("{} apply {{}} {}", set("delay_seconds", "5"), set("delay_seconds", "10")),
        ),
        ("Remove delay_seconds", format!("apply {{}} {unset}")),
        ("Add delay_seconds", format!("{unset} apply {{}} mutate {{ overlay = \"/c/.\" }}")),
        (
            "Change `delay_seconds` to 20 and `name` to `b2`",
            format!("{} {}", set("delay_seconds", "20"), set("name", "\"b2\"")),
        ),
        ("Remove delay_seconds and add `fifo_queue = true`", format!("{unset} {}", set("fifo_queue", "true"))),
        ("Change the name to one that is too long", "ARGUMENT\" = TODO".to_owned()),
        (
            "terraform apply -var 'n=2' -replace=aws_sqs_queue.q",
            "mutate { vars = { n = 2 } } apply { replace = [\"aws_sqs_queue.q\"]".to_owned(),
        ),
        ("In the console, change delay_seconds to 20\n3. plan", "operation = TODO } plan {".to_owned()),
        ("Change something", "mutate { set = { \"TYPE.NAME.ARGUMENT\" = TODO } }".to_owned()),
        ("Delete the queue in the console\n3. terraform plan", "call { service = TODO".to_owned()),
        ("terraform import aws_sqs_queue.q URL", "id = state[\"aws_sqs_queue.q\"].id".to_owned()),
    ] {
        assert_has(
            &steps(&report_with(&format!("### Steps to Reproduce\n\n1. `terraform apply`\n2. {words}\n"))),
            &wanted,
        );
    }
}

#[test]
fn a_quoted_error_is_a_symptom_without_its_ids_and_wrapping() {
    let start = "Error: creating SQS Queue (prod-jobs): operation error SQS: CreateQueue, https response error";
    let end =
        "StatusCode: 400, RequestID: 0a1b-77, api error InvalidAttributeValue: The delay is not allowed for this queue";
    let place =
        "with module.a.aws_sqs_queue.q,\n  on main.tf line 3, in resource \"aws_sqs_queue\" \"q\":\n   3: resource {";
    let boxed: String = format!("{start}\n{end}\n\n  {place}").lines().map(|line| format!("│ {line}\n")).collect();
    for output in [format!("{start} {end}\n"), format!("╷\n{boxed}╵\n")] {
        assert_eq!(
            symptom_for(&output),
            r#"strcontains(error, "creating SQS Queue") && strcontains(error, "api error InvalidAttributeValue: The delay is not allowed for this queue")"#
        );
    }

    let stack = "panic: runtime error: index out of range [0]\n\ngoroutine 91 [running]:\n\
                 github.com/hashicorp/terraform-provider-aws/internal/service/sqs.expandPolicy({0x0, 0x1})\n";
    assert_eq!(
        symptom_for(&format!("Error: Plugin did not respond\n\n{stack}")),
        r#"strcontains(error, "panic:") && strcontains(error, "sqs.expandPolicy")"#
    );
    assert_eq!(
        symptom_for("the delay must be a whole number\n"),
        r#"strcontains(error, "the delay must be a whole number")"#
    );
    assert_eq!(symptom_for("Error: 400\n"), "TODO");
    assert_has(&steps(&report_with("### Expected Behavior\nError: this delay is too long\n")), "symptom = TODO");
}

#[test]
fn an_error_brings_the_step_that_it_comes_from() {
    let with_error = |error: &str| steps(&report_with(&format!("### Actual Behavior\nError: {error}\n")));
    assert_has(&with_error("deleting SQS Queue (a): it is gone"), "destroy { expect {");
    assert_has(&with_error("updating SQS Queue (a): it is busy"), "\"TYPE.NAME.ARGUMENT\" = TODO");
}

#[test]
fn a_quoted_plan_is_a_check_on_the_action_and_paths() {
    let with_plan =
        |plan: &str, rest: &str| steps(&report_with(&format!("### Actual Behavior\n{}{rest}", fenced(plan))));
    let change = r#"plan.changes["aws_sqs_queue.q"]"#;
    let update = "  # module.m.aws_sqs_queue.this[0] will be updated in-place\n  ~ resource \"aws_sqs_queue\" \"this\" {\n\
                  id = \"a\"\n ~ url = \"a\" -> (known after apply)\n ~ tags = {\n + \"a\" = \"b\"\n }\n\
                  ~ rule {\n - limit = 1 -> null\n }\n }\n";
    let settled = with_plan(update, "");
    assert_has(
        &settled,
        &format!(
            "apply {{}} plan {{ expect {{ that = {change}.action == \"no-op\" symptom = {change}.action == \"update\""
        ),
    );
    assert!(
        settled.contains(r#""^tags\\b""#) && settled.contains(r#""^rule\\b.*\\blimit\\b""#) && !settled.contains("url")
    );

    let replace = "-/+ resource \"aws_sqs_queue\" \"q\" {\n ~ delay_seconds = 10 -> 20 # forces replacement\n}\n";
    let edit = "### Steps to Reproduce\n1. apply\n2. Change delay_seconds to 20\n3. plan\n";
    let condition = format!("{change}.action == \"replace\" && contains({change}.replace_paths, \"delay_seconds\")");
    let wanted = format!("{edit}### Expected Behavior\nAn update in place.\n");
    assert_has(&with_plan(replace, &wanted), &format!("that = {change}.action == \"update\" symptom = {condition}"));
    assert_has(&with_plan(replace, edit), &format!("require {{ that = {condition} }} expect {{ that = TODO"));

    let told = read(&format!("Perpetual diff on delay_seconds\n{QUEUE}"));
    assert_has(&steps(&told), r#""^delay_seconds\\b""#);
}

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
fn an_error_of_aws_is_a_fault_in_a_comment() {
    let reply =
        r#"http.response.body="{\"__type\":\"com.amazonaws.logs#ThrottlingException\",\"message\":\"Slow down\"}""#;
    let received = "2025-01-01T00:00:00Z [DEBUG] provider: HTTP Response Received: http.status_code=400";
    for log in [
        "Error: reading: operation error CloudWatch Logs: ListTags, https response error StatusCode: 400, RequestID: a, ThrottlingException: Slow down".to_owned(),
        "[DEBUG] [aws-sdk-go] DEBUG: Response logs/ListTags Details:\nHTTP/1.1 400 Bad Request\n\n\
         [DEBUG] [aws-sdk-go] {\"__type\":\"ThrottlingException\",\"message\":\"Slow down\"}".to_owned(),
        format!("{received} aws.operation=ListTags aws.service=\"CloudWatch Logs\" {reply}"),
        format!("{received} rpc.method=ListTags rpc.service=\"CloudWatch Logs\"\n  {reply}"),
        format!("{received} rpc.method=\"CloudWatch Logs/ListTags\" {reply}"),
    ] {
        let report = report_with(&format!("### Debug Output\n{}", fenced(&format!("{log}\n"))));
        let fault = "fault {\n  service   = \"logs\"\n  operation = \"ListTags\"\n  error     = \"ThrottlingException\"\n  \
                     message   = \"Slow down\"\n  status    = 400\n}";
        assert_has(&report.script.render(Path::new("c")), &comment("", fault));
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
fn a_change_may_be_told_by_a_comment_or_by_the_plan() {
    let edit = r#"apply {} mutate { set = { "aws_sqs_queue.q.delay_seconds" = 20 } } apply {"#;
    assert_has(&steps(&read(&QUEUE.replace("10", "10 # change to 20 after the first apply"))), edit);
    let plan = "~ resource \"aws_sqs_queue\" \"q\" {\n ~ delay_seconds = 10 -> 20\n}\n";
    let steps = steps(&report_with(&format!("### Actual Behavior\n{}", fenced(plan))));
    assert!(steps.starts_with(edit) && steps.contains("that = TODO"), "{steps}");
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
fn the_error_of_a_workaround_is_no_symptom() {
    for told in [
        format!("As a workaround I imported it:\n{}", fenced("Error: Resource already managed\n")),
        "Error: none is shown, it just hangs.\n".to_owned(),
    ] {
        assert_has(&steps(&report_with(&format!("### Actual Behavior\n{told}"))), "symptom = TODO");
    }
}

#[test]
fn a_config_past_the_limit_is_refused() {
    assert_has(&Report::read(&QUEUE.repeat(1001), None).unwrap_err().message, "limit of 3,000 lines");
}

#[test]
fn a_quoted_empty_plan_is_the_symptom_only_after_a_change() {
    let quote = format!(
        "### Relevant Error Output\n{}",
        fenced("No changes. Your infrastructure matches the configuration.\n")
    );
    assert_has(&steps(&report_with(&quote)), "symptom = TODO");
    let edited =
        report_with(&format!("{quote}### Steps to Reproduce\n1. apply\n2. Change delay_seconds to 20\n3. plan\n"));
    assert_has(&steps(&edited), "plan { expect { that = !plan.empty symptom = plan.empty } }");
}

#[test]
fn a_quote_that_is_missing_or_doubled_is_mended_and_marked() {
    for typed in ["\"jobs", "\"jobs\"\""] {
        let main = file(&read(&fenced(&QUEUE.replace("\"jobs\"", typed))), MAIN);
        assert!(main.starts_with("# Guess, from line 2") && main.ends_with(QUEUE), "{main}");
    }
}

#[test]
fn an_error_needs_no_label_if_it_starts_as_errors_do() {
    for (quote, piece) in [
        ("It fails with\n\n> InvalidInputException: The list has a duplicate key", "The list has a duplicate key"),
        ("│ operation error SQS: CreateQueue, ConflictException: It is being updated", "ConflictException"),
        ("waiting for SQS Queue (jobs) create: unexpected state", "waiting for SQS Queue"),
    ] {
        assert_has(&steps(&report_with(&format!("### Actual Behavior\n{quote}\n"))), piece);
    }
    assert_has(&steps(&report_with("### Actual Behavior\nwaiting for it takes hours\n")), "symptom = TODO");
}

#[test]
fn a_quoted_warning_is_the_symptom_only_if_the_report_objects_to_it() {
    let quote = fenced("│ Warning: Invalid Attribute Combination\n│\n│ The delay cannot be given here.\n╵\n");
    let with_words = |words: &str| steps(&report_with(&format!("### Actual Behavior\n{words}\n{quote}")));
    assert_has(
        &with_words("I get a warning."),
        r#"that = !anytrue([for warning in warnings : strcontains(warning, "Invalid Attribute Combination"#,
    );
    assert_has(&with_words("The queue is slow."), "symptom = TODO");
}

#[test]
fn words_that_say_the_plan_never_settles_are_a_check() {
    let settles = r#"apply {} plan { expect { that = plan.changes["aws_sqs_queue.q"].action == "no-op" } }"#;
    for words in ["### Expected Behavior\nNo changes.", "### Actual Behavior\nIt is recreated on every plan."] {
        assert_eq!(steps(&report_with(words)), settles);
    }
    for words in [
        "### Actual Behavior\nNo changes are shown.",
        "### Actual Behavior\nEvery apply is slow.",
        "### Actual Behavior\nEach apply ends with an error about an update.",
        "### Expected Behavior\nNo changes.\n### Steps to Reproduce\n1. apply\n2. Change delay_seconds to 20",
    ] {
        assert_has(&steps(&report_with(words)), "symptom = TODO");
    }
}

#[test]
fn an_argument_that_the_title_calls_ignored_must_be_sent() {
    let with = |title: &str, value: &str| {
        steps(&read(&format!("{title}\n{}", QUEUE.replace("}\n", &format!("  deduplication_scope = {value}\n}}\n")))))
    };
    assert_has(
        &with("A queue ignores `deduplication_scope`", "\"messageGroup\""),
        r#"apply { expect { that = anytrue([for call in calls : can(regex("(?i)\\WmessageGroup\\W", jsonencode(call.input)))]) } }"#,
    );
    for (title, value) in [
        ("A queue ignores `deduplication_scope`", "true"),
        ("A queue ignores `deduplication_scope`", "\"jobs\""),
        ("A queue ignores its scope", "\"messageGroup\""),
        ("An update of deduplication_scope is ignored", "\"messageGroup\""),
        ("deduplication_scope is documented wrongly", "\"messageGroup\""),
    ] {
        assert_has(&with(title, value), "symptom = TODO");
    }
}

#[test]
fn a_data_source_gets_something_to_find() {
    let drafted = |type_name: &str, body: &str| {
        let report = read(&fenced(&format!("data \"{type_name}\" \"d\" {{{body}}}\n")));
        let stand_ins = if report.files.len() > 1 { file(&report, "stand-ins.tf") } else { String::new() };
        steps(&report);
        (code_of(&file(&report, MAIN)), code_of(&stand_ins))
    };
    let (main, stand_ins) = drafted("aws_route53_zone", " name = \"a.example\" ");
    assert_has(&main, r#"{ name = "a.example" depends_on = [aws_route53_zone.stand_in_for_d] }"#);
    assert_eq!(stand_ins, r#"resource "aws_route53_zone" "stand_in_for_d" { name = "a.example" }"#);

    let (_, stand_ins) = drafted("aws_instance", "\nfilter {\nname = \"tag:Name\"\nvalues = [\"web\"]\n}\n");
    assert_has(&stand_ins, r#"tags = { Name = ["web"][0] }"#);
    let (main, _) = drafted("aws_network_interface", "\nid = \"eni-a1b2\"\n");
    assert_has(&main, "id = aws_network_interface.stand_in_for_d.id");

    for (type_name, body) in [
        ("aws_vpc", " default = true "),
        ("aws_iam_policy", " arn = \"arn:aws:iam::aws:policy/ReadOnlyAccess\" "),
        ("aws_ssm_parameter", " name = \"/aws/service/a\" "),
        ("aws_vpc", " id = var.vpc_id "),
    ] {
        assert!(!drafted(type_name, body).1.contains("stand_in_for"), "{body}");
    }
}

#[test]
fn an_edit_after_a_config_that_the_steps_show_is_a_further_one() {
    let fifo = fenced(&QUEUE.replace("}\n", "  fifo_queue = true\n}\n"));
    let told =
        format!("### Steps to Reproduce\n1. apply\n2. Switch it on:\n{fifo}3. Undo that by removing `fifo_queue`\n");
    assert_has(
        &steps(&report_with(&told)),
        r#"overlay = "/c/change-1" } apply {} mutate { unset = ["aws_sqs_queue.q.fifo_queue"] } apply {"#,
    );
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

#[test]
fn a_plan_that_the_steps_ask_for_is_no_symptom() {
    for (header, sign, step) in [
        ("must be replaced", "-/+", "terraform apply -replace=aws_sqs_queue.q"),
        ("will be replaced, as requested", "-/+", "terraform plan"),
        ("is tainted, so must be replaced", "-/+", "terraform plan"),
        ("will be destroyed", "-", "terraform destroy"),
        ("will be created", "+", "Wait. This is not a perpetual diff."),
    ] {
        let plan = fenced(&format!("# aws_sqs_queue.q {header}\n{sign} resource \"aws_sqs_queue\" \"q\" {{\n}}\n"));
        let told = format!("### Actual Behavior\n{plan}### Steps to Reproduce\n1. terraform apply\n2. {step}\n");
        assert_has(&steps(&report_with(&told)), "symptom = TODO");
    }
}

#[test]
fn no_symptom_is_stated_if_the_config_may_never_settle() {
    let config = fenced(&QUEUE.replace("\"jobs\"", "timestamp()"));
    let plan = fenced("~ resource \"aws_sqs_queue\" \"q\" {\n ~ name = \"a\" -> (known after apply)\n}\n");
    let steps = steps(&read(&format!("{config}### Actual Behavior\n{plan}")));
    assert_has(&steps, r#"expect { that = plan.changes["aws_sqs_queue.q"].action == "no-op" }"#);
}

#[test]
fn a_command_with_no_step_holds_the_scenario() {
    let is_held = |commands: &str| {
        let told = format!("### Steps to Reproduce\n{}", fenced(&format!("$ terraform apply\n$ {commands}\n")));
        steps(&report_with(&told)).starts_with("wait { duration = TODO }")
    };
    for command in
        ["terraform taint a.b", "terraform state mv a.b a.c", "sed -i s/1/2/ main.tf", "rm terraform.tfstate"]
    {
        assert!(is_held(&format!("{command}\n$ terraform apply")), "{command}");
    }
    assert!(!is_held("terraform state list\n$ terraform apply"));
    assert!(!is_held("terraform state rm aws_sqs_queue.q\n$ terraform import aws_sqs_queue.q URL"));
}

#[test]
fn no_piece_of_a_symptom_spans_two_sentences() {
    let quote =
        "Error: Bad Queue\n\nWhile the queue was being made for you an error occurred.\nOriginal Error: too long\n";
    assert_eq!(
        symptom_for(quote),
        r#"strcontains(error, "Bad Queue: While the queue was being made for you an error occurred") && strcontains(error, "Original Error: too long")"#
    );
}

#[test]
fn what_was_moved_needs_no_definition() {
    let report = report_with(&fenced("moved {\n  from = aws_sqs_queue.old\n  to = aws_sqs_queue.q\n}\n"));
    assert_eq!(Vec::from_iter(report.files.keys()), [Path::new(MAIN)]);
    assert!(!steps(&report).contains("wait"));
}

#[test]
fn an_edit_may_name_the_owner_of_an_argument() {
    let topic = fenced("resource \"aws_sns_topic\" \"t\" {\n  name = \"t\"\n}\n");
    let told = format!("{topic}### Steps to Reproduce\n1. apply\n2. Change the topic's `name` to \"b\"\n");
    assert_has(&steps(&report_with(&told)), r#"set = { "aws_sns_topic.t.name" = "b" }"#);
}
