use super::*;
use crate::config::tests::load;
use crate::plan::State;
use crate::source::Source;
use crate::value::Value;

const TOPIC: &str = "resource \"aws_sns_topic\" \"default\" {}\n";

/// A provider block, and a resource that uses it.
fn provider(alias: &str, arguments: &str) -> String {
    if alias.is_empty() {
        return format!("provider \"aws\" {{\n{arguments}\n}}\n{TOPIC}");
    }
    let user = format!("resource \"aws_sns_topic\" \"{alias}\" {{ provider = aws.{alias} }}\n");
    format!("provider \"aws\" {{\nalias = \"{alias}\"\n{arguments}\n}}\n{user}")
}

fn role(account: &str) -> String {
    format!("assume_role {{ role_arn = \"arn:aws:iam::{account}:role/r\" }}")
}

fn places(main: &str) -> Places {
    load(&[("main.tf", main)]).places("us-east-1", None)
}

fn seen(service: &str, region: &str, account: Option<&str>) -> Sighting {
    let role =
        account.map(|account| Role { arn: format!("arn:aws:iam::{account}:role/r"), external_id: String::new() });
    let place = Place { region: region.to_owned(), roles: Vec::from_iter(role) };
    Sighting { service: service.to_owned(), place, is_regional: service != "iam" }
}

/// The place of a call to SNS, or the mistake.
fn answer(places: &Places, provider: Option<&str>, region: Option<&str>, sightings: &[Sighting]) -> String {
    let provider = provider.map(|name| Located { value: name.to_owned(), at: Source::new("s.hcl", "").at(0..0) });
    let question = Question { service: "sns", provider: provider.as_ref(), region, own_account: "own", sightings };
    match places.choose(&question) {
        Ok(place) => format!("{} {}", place.region, question.account(&place)),
        Err(mistake) => mistake.to_string(),
    }
}

#[test]
fn a_call_goes_to_the_configs_one_place() {
    for (main, expected) in [
        (String::new(), "us-east-1 own"),
        (TOPIC.to_owned(), "us-east-1 own"),
        (provider("", "region = \"eu-west-1\""), "eu-west-1 own"),
        (provider("", &role("2")), "us-east-1 2"),
        (provider("only", "region = \"eu-west-1\""), "eu-west-1 own"),
        (provider("a", "region = \"eu-west-1\"") + "provider \"aws\" { region = \"us-east-1\" }", "eu-west-1 own"),
        (
            provider("", "region = \"eu-west-1\"")
                + &provider("a", &format!("region = \"eu-west-1\"\n{}", role("own"))),
            "eu-west-1 own",
        ),
    ] {
        assert_eq!(answer(&places(&main), None, None, &[]), expected, "{main}");
    }
}

#[test]
fn among_several_the_default_stands_if_the_config_uses_it() {
    let west = provider("west", "region = \"eu-west-1\"");
    assert_eq!(answer(&places(&(west.clone() + TOPIC)), None, None, &[]), "us-east-1 own");
    let own_region = west.clone() + "resource \"aws_vpc\" \"v\" {\nprovider = aws.west\nregion = \"us-east-1\"\n}";
    assert_eq!(answer(&places(&own_region), None, None, &[]), "us-east-1 own");
    assert_eq!(answer(&places(&west), None, None, &[seen("sns", "us-east-1", None)]), "us-east-1 own");
    assert_eq!(answer(&places(&west), None, None, &[seen("iam", "us-east-1", None)]), "eu-west-1 own");

    let mistake = answer(&places(&(west + &provider("", &role("2")))), None, None, &[]);
    assert!(mistake.contains("acts in us-east-1 of account 2, eu-west-1 of account own"), "{mistake}");
    assert!(mistake.contains("provider = \"aws\" or \"aws.west\""), "{mistake}");
}

#[test]
fn several_regions_are_no_obstacle_to_a_global_service() {
    let two = places(&(provider("", "region = \"eu-west-1\"") + &provider("b", "region = \"eu-west-2\"")));
    let ask =
        |service| two.choose(&Question { service, provider: None, region: None, own_account: "own", sightings: &[] });
    assert_eq!(ask("iam").unwrap().region, "us-east-1");
    assert!(ask("sns").is_err());
}

#[test]
fn a_place_that_is_named_is_obeyed() {
    let both = places(&(provider("", &role("2")) + &provider("b", &format!("region = \"eu-west-1\"\n{}", role("3")))));
    assert_eq!(answer(&both, Some("aws"), None, &[]), "us-east-1 2");
    assert_eq!(answer(&both, Some("aws.b"), None, &[]), "eu-west-1 3");
    assert_eq!(answer(&both, Some("aws.b"), Some("sa-east-1"), &[]), "sa-east-1 3");
    assert_eq!(answer(&both, None, Some("eu-west-1"), &[]), "eu-west-1 3");
    assert!(answer(&both, Some("aws.c"), None, &[]).contains("did you mean `aws.b`"));
    assert_eq!(answer(&places(&provider("", &role("2"))), None, Some("sa-east-1"), &[]), "sa-east-1 2");
}

#[test]
fn a_place_comes_through_variables_locals_modules_and_overrides() {
    let main = r#"
        variable "account" { default = "1" }
        locals { arn = format("arn:aws:iam::%s:role/r", var.account) }
        provider "aws" {
          alias  = "far"
          region = "us-west-2"
          dynamic "assume_role" {
            for_each = var.account == "" ? [] : [local.arn]
            content { role_arn = assume_role.value }
          }
        }
        module "m" {
          source    = "./m"
          stage     = "prod"
          providers = { aws = aws.far }
        }"#;
    let module = format!(
        "variable \"stage\" {{}}\noutput \"region\" {{ value = {{ prod = \"eu-west-1\" }}[var.stage] }}\n{TOPIC}"
    );
    let overriding = r#"{"provider": {"aws": [{"alias": "far", "region": "${module.m.region}"}]}}"#;
    let config = load(&[
        ("main.tf", main),
        ("m/main.tf", &module),
        ("override.tf.json", overriding),
        ("a.auto.tfvars", "account = \"3\""),
        ("terraform.tfvars", "account = \"2\""),
    ]);
    assert_eq!(answer(&config.places("us-east-1", None), None, None, &[]), "eu-west-1 3");
}

#[test]
fn what_the_config_leaves_open_comes_from_the_state_or_the_calls() {
    let main = provider("", "region = \"sa-east-1\"") + &provider("a", "region = terraform_data.r.output");
    let config = load(&[("main.tf", &main)]);
    let open = config.places("us-east-1", None);
    assert!(answer(&open, Some("aws.a"), None, &[]).contains("cannot be worked out"));
    assert!(answer(&open, None, None, &[]).contains("cannot be worked out"));
    let calls = [seen("sns", "sa-east-1", None), seen("sqs", "eu-west-1", None), seen("iam", "us-east-1", None)];
    assert_eq!(answer(&open, Some("aws.a"), None, &calls), "eu-west-1 own");

    let resources = [("terraform_data.r".to_owned(), Value::object([("output", "eu-north-1".into())]))].into();
    let state = State { resources, ..State::default() };
    assert_eq!(answer(&config.places("us-east-1", Some(&state)), Some("aws.a"), None, &[]), "eu-north-1 own");

    let hidden_role = places(&provider("", "assume_role { role_arn = strrev(\"x\") }"));
    assert_eq!(answer(&hidden_role, None, None, &[seen("ec2", "us-east-1", Some("2"))]), "us-east-1 2");
}
