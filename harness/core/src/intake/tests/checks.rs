//! The checks that come from what a report quotes or says.

use super::*;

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
fn the_error_of_a_workaround_is_no_symptom() {
    for told in [
        format!("As a workaround I imported it:\n{}", fenced("Error: Resource already managed\n")),
        "Error: none is shown, it just hangs.\n".to_owned(),
    ] {
        assert_has(&steps(&report_with(&format!("### Actual Behavior\n{told}"))), "symptom = TODO");
    }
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
fn no_piece_of_a_symptom_spans_two_sentences() {
    let quote =
        "Error: Bad Queue\n\nWhile the queue was being made for you an error occurred.\nOriginal Error: too long\n";
    assert_eq!(
        symptom_for(quote),
        r#"strcontains(error, "Bad Queue: While the queue was being made for you an error occurred") && strcontains(error, "Original Error: too long")"#
    );
}
