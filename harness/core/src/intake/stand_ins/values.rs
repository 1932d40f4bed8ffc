//! A value for a variable or a local, from its name, its type and the way that the config uses it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use hcl_edit::expr::Expression;
use itertools::Itertools;
use regex::Regex;

use crate::config::outline::Part;
use crate::hcl;
use crate::intake::Outline;
use crate::regexes::pattern;

/// The end of a name, and the attribute of a usual stand-in that goes with it.
const REFERENCES: &[(&str, &str)] = &[
    ("vpc|vpc_id", "aws_vpc.stand_in.id"),
    ("subnet|subnet_id", "aws_subnet.stand_in[0].id"),
    ("subnets|subnet_ids|subnets_ids?|vpc_zone_identifier", "aws_subnet.stand_in[*].id"),
    ("(security_group|sg)(_id)?", "aws_security_group.stand_in.id"),
    ("(security_group|sg)(s|_ids)", "[aws_security_group.stand_in.id]"),
    ("role_arn|iam_role|service_role", "aws_iam_role.stand_in.arn"),
    ("kms_(master_)?key(_id|_arn|_identifier)?|kms_arn", "aws_kms_key.stand_in.arn"),
    ("bucket_arn", "aws_s3_bucket.stand_in.arn"),
    ("existing_bucket|s3_bucket(_name)?|target_bucket", "aws_s3_bucket.stand_in.bucket"),
    ("topic_arn", "aws_sns_topic.stand_in.arn"),
    ("queue_arn", "aws_sqs_queue.stand_in.arn"),
    ("(hosted_)?zone_id", "aws_route53_zone.stand_in.zone_id"),
    ("route_table_id", "aws_route_table.stand_in.id"),
    ("target_group_arn", "aws_lb_target_group.stand_in.arn"),
    ("load_balancer_arn", "aws_lb.stand_in.arn"),
    ("user_pool_id", "aws_cognito_user_pool.stand_in.id"),
    ("db_subnet_group(_name)?", "aws_db_subnet_group.stand_in.name"),
    ("ami|ami_id|image_id", "data.aws_ami.stand_in.id"),
];

/// The end of a name, and a value that AWS takes there.
const LITERALS: &[(&str, &str)] = &[
    ("region", r#""us-east-1""#),
    ("availability_zone|az", r#""us-east-1a""#),
    ("availability_zones|azs", r#"["us-east-1a", "us-east-1b"]"#),
    ("account|account_id", r#""123456789012""#),
    ("arn", r#""arn:aws:service:us-east-1:123456789012:stand-in""#),
    ("vpc_cidr(_block)?", r#""10.0.0.0/16""#),
    ("cidr|cidr_block", r#""10.0.1.0/24""#),
    ("cidrs|cidr_blocks", r#"["10.0.1.0/24"]"#),
    ("instance_type", r#""t3.micro""#),
    ("instance_class", r#""db.t3.micro""#),
    ("node_type", r#""cache.t3.micro""#),
    ("domain|domain_name|fqdn", r#""example.com""#),
    ("email|email_address", r#""someone@example.com""#),
    ("url|uri", r#""https://example.com""#),
    ("password|secret|token", r#""Stand-in-password-1""#),
    ("username|user_name|db_name|database_name", r#""standin""#),
    ("tags|labels|variables", "{}"),
    ("port", "443"),
    ("memory|memory_size", "512"),
    ("days|retention|retention_period", "7"),
    ("timeout|seconds|interval|ttl", "60"),
    ("count|size|capacity|number", "1"),
    ("enabled|(enable|create|is|use)_\\w+", "true"),
];

const CHOICES: &[&str] = &["_type", "_mode", "_class", "status", "state", "_strategy", "_tier", "_version", "_window"];

fn by_ending(table: &[(&str, &'static str)]) -> Vec<(Regex, &'static str)> {
    table.iter().map(|(ending, value)| (pattern(&format!("(?i)(?:^|[_-])(?:{ending})$")), *value)).collect()
}

fn look_up(table: &[(Regex, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(ending, _)| ending.is_match(name)).map(|(_, value)| *value)
}

#[derive(Debug, Default)]
pub struct Usage {
    /// That of the first block to use it.
    pub line: usize,
    pub is_indexed: bool,
    pub is_only_waited_for: bool,
    /// An argument whose whole value it is, which says more than its own name.
    argument: Option<String>,
    /// Whether it is never a mere part of a value.
    is_always_whole: bool,
    is_looped_over: bool,
    is_condition: bool,
    /// The attributes that are read from it.
    pub fields: BTreeSet<Vec<String>>,
    /// The same for `each.value`, if a `for_each` goes over it.
    item_fields: BTreeSet<Vec<String>>,
}

impl Usage {
    pub fn at(line: usize) -> Self {
        Self { line, is_only_waited_for: true, is_always_whole: true, ..Self::default() }
    }

    pub fn note(&mut self, address: &str, below: &[String], part: &Part, block: &Outline) {
        let written = block.written(part);
        let has = |form: &str| written.contains(&form.replace('@', address));
        self.is_indexed |= has("@[") || has("@.*") || has("@.0");
        self.is_looped_over |= has(" in @ ") || has(" in @:") || has("toset(@)") || has("length(@)");
        self.is_only_waited_for &= part.path.last().is_some_and(|argument| argument == "depends_on");
        self.is_condition |= has("@ ?");
        if part.path.last().is_some_and(|argument| argument == "for_each") {
            let references = block.parts.iter().flat_map(|part| &part.references);
            let of_items = references.filter(|names| names.len() > 2 && names[..2] == ["each", "value"]);
            self.item_fields.extend(of_items.map(|names| names[2..].to_vec()));
        }
        if !below.is_empty() {
            self.fields.insert(below.to_vec());
        }
        if written == address || written == format!("\"${{{address}}}\"") {
            self.argument = self.argument.take().or_else(|| argument_name(part));
        } else {
            self.is_always_whole = false;
        }
    }

    fn names<'a>(&'a self, own: &'a str) -> impl Iterator<Item = &'a str> {
        self.argument.as_deref().into_iter().chain([own])
    }

    /// An expression, if the value must be the id of something that exists.
    pub fn reference(&self, own_name: &str) -> Option<String> {
        // What the config is about to make must not exist yet.
        let names_a_new_thing = self.argument.as_ref().is_some_and(|name| ["name", "bucket"].contains(&name.as_str()));
        if names_a_new_thing || !self.fields.is_empty() || self.is_condition {
            return None;
        }
        self.names(own_name).find_map(reference_for).map(str::to_owned)
    }

    pub fn value(&self, own_name: &str, declared_type: Option<&str>) -> String {
        let name = self.names(own_name).find(|name| literal_for(name).is_some()).unwrap_or(own_name);
        // No made-up word is one of the choices, and most such arguments have a default.
        let is_choice =
            |name: &String| CHOICES.iter().any(|ending| name.ends_with(ending)) && literal_for(name).is_none();
        if self.is_always_whole && self.argument.as_ref().is_some_and(is_choice) {
            return "null".to_owned();
        }
        if let Some(declared) = declared_type.and_then(hcl::parse::<Expression>) {
            return of_type(&declared, name);
        }
        if !self.fields.is_empty() {
            return with_fields(own_name, &Vec::from_iter(self.fields.iter().map(Vec::as_slice)));
        }
        if let Some(literal) = literal_for(name) {
            return literal.to_owned();
        }

        let is_for_each = self.argument.as_deref() == Some("for_each");
        let is_plural =
            |name: &str| ["_ids", "_arns", "_names", "_list", "_types"].iter().any(|end| name.ends_with(end));
        if self.is_condition {
            "true".to_owned()
        } else if is_for_each {
            format!("{{ a = {} }}", with_fields(own_name, &Vec::from_iter(self.item_fields.iter().map(Vec::as_slice))))
        } else if self.is_indexed || self.names(own_name).any(is_plural) {
            format!("[{}]", text_for(own_name))
        } else if self.is_looped_over {
            "[]".to_owned()
        } else if self.is_always_whole {
            plain_value(self.argument.as_deref().unwrap_or(own_name), own_name)
        } else {
            text_for(own_name)
        }
    }
}

/// In a few types, an argument's plain name hides that it points at another resource.
fn argument_name(part: &Part) -> Option<String> {
    let name = match part.keys()[..] {
        ["resource", type_name, _, "bucket"] if type_name != "aws_s3_bucket" => "existing_bucket",
        ["resource", "aws_lambda_function", _, "role"] => "role_arn",
        ["resource", "aws_vpc", _, "cidr_block"] => "vpc_cidr",
        [.., name] => name,
        [] => return None,
    };
    Some(name.to_owned())
}

pub fn reference_for(name: &str) -> Option<&'static str> {
    static TABLE: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| by_ending(REFERENCES));
    look_up(&TABLE, name)
}

fn literal_for(name: &str) -> Option<&'static str> {
    static TABLE: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| by_ending(LITERALS));
    look_up(&TABLE, name)
}

/// Terraform reads "1" as a text, a number or true, whichever the argument needs.
fn plain_value(argument: &str, own_name: &str) -> String {
    let is_text = ["name", "description", "id", "identifier", "bucket", "prefix", "key"]
        .iter()
        .any(|ending| argument.ends_with(ending));
    if is_text { text_for(own_name) } else { hcl::string("1") }
}

/// Short, and of the characters that most names may have.
fn text_for(name: &str) -> String {
    let word: String = name.chars().filter(char::is_ascii_alphanumeric).take(12).collect();
    hcl::string(&format!("x{}", word.to_lowercase()))
}

fn with_fields(name: &str, paths: &[&[String]]) -> String {
    let by_field = paths.iter().filter_map(|path| path.split_first()).into_group_map();
    if by_field.is_empty() {
        return literal_for(name).map_or_else(|| plain_value(name, name), str::to_owned);
    }
    let mut fields =
        by_field.iter().sorted().map(|(field, below)| format!("{} = {}", hcl::key(field), with_fields(field, below)));
    format!("{{ {} }}", fields.join(", "))
}

fn of_type(declared: &Expression, name: &str) -> String {
    let literal = literal_for(name);
    let literal_if = |fits: fn(&str) -> bool| literal.filter(|literal| fits(literal)).map(str::to_owned);
    let Expression::FuncCall(call) = declared else {
        return match declared.as_variable().map(|name| name.as_str()) {
            Some("bool") => "true".to_owned(),
            Some("number") => literal_if(|text| text.parse::<u32>().is_ok()).unwrap_or_else(|| "1".to_owned()),
            Some("map") => "{}".to_owned(),
            Some("list") => "[]".to_owned(),
            _ => literal_if(|text| !text.starts_with(['[', '{'])).unwrap_or_else(|| text_for(name)),
        };
    };
    match (call.name.name.as_str(), call.args.iter().next()) {
        ("list" | "set", Some(item)) => {
            literal_if(|text| text.starts_with('[')).unwrap_or_else(|| format!("[{}]", of_type(item, name)))
        }
        ("map", Some(item)) => format!("{{ a = {} }}", of_type(item, name)),
        ("object", Some(Expression::Object(fields))) => {
            let field = |(key, field): (_, &hcl_edit::expr::ObjectValue)| {
                let name = hcl::name_of(key);
                format!("{} = {}", hcl::key(&name), of_type(field.expr(), &name))
            };
            format!("{{ {} }}", fields.iter().map(field).join(", "))
        }
        _ => "null".to_owned(),
    }
}
