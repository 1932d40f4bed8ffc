//! What a config lacks, and is made up.

use super::*;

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
fn what_was_moved_needs_no_definition() {
    let report = report_with(&fenced("moved {\n  from = aws_sqs_queue.old\n  to = aws_sqs_queue.q\n}\n"));
    assert_eq!(Vec::from_iter(report.files.keys()), [Path::new(MAIN)]);
    assert!(!steps(&report).contains("wait"));
}
