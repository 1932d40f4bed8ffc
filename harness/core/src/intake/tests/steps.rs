//! The steps and edits that a report tells.

use super::*;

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
fn a_change_may_be_told_by_a_comment_or_by_the_plan() {
    let edit = r#"apply {} mutate { set = { "aws_sqs_queue.q.delay_seconds" = 20 } } apply {"#;
    assert_has(&steps(&read(&QUEUE.replace("10", "10 # change to 20 after the first apply"))), edit);
    let plan = "~ resource \"aws_sqs_queue\" \"q\" {\n ~ delay_seconds = 10 -> 20\n}\n";
    let steps = steps(&report_with(&format!("### Actual Behavior\n{}", fenced(plan))));
    assert!(steps.starts_with(edit) && steps.contains("that = TODO"), "{steps}");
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
fn an_edit_may_name_the_owner_of_an_argument() {
    let topic = fenced("resource \"aws_sns_topic\" \"t\" {\n  name = \"t\"\n}\n");
    let told = format!("{topic}### Steps to Reproduce\n1. apply\n2. Change the topic's `name` to \"b\"\n");
    assert_has(&steps(&report_with(&told)), r#"set = { "aws_sns_topic.t.name" = "b" }"#);
}
