//! Makes up what a report's config refers to and does not define.

mod look_ups;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use self::values::Usage;
use super::blocks::PLACEHOLDER;
use super::stages::Stages;
use super::{Outline, guess, provider_of};
use crate::hcl;
use crate::regexes::pattern;

const CODE: &str = "stand-ins.tf";
const VALUES: &str = "stand-ins.auto.tfvars";
/// The name of each block in `usual.tf`.
const USUAL_NAME: &str = "stand_in";

/// By address, without the name.
static USUAL: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let by_type = |text: &str| {
        let address = Outline::of(text.to_owned()).parts.first()?.declares()?.join(".");
        Some((address.strip_suffix(&format!(".{USUAL_NAME}"))?.to_owned(), format!("{}\n", text.trim())))
    };
    include_str!("usual.tf").split("\n\n").filter_map(by_type).collect()
});

#[derive(Default)]
pub struct StandIns {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub remarks: Vec<String>,
    /// Why the user must define something, if they must.
    pub gap: Option<String>,
}

#[derive(Default)]
struct Maker {
    declared: BTreeSet<String>,
    code: Vec<String>,
    values: Vec<String>,
    /// What the config reads in place of what cannot be defined under its own name.
    renamed: BTreeMap<String, String>,
    made: Vec<String>,
    missing: Vec<String>,
}

/// `given` are the values that the report shows outside any block, with their lines.
pub fn supply(stages: &mut Stages, given: &BTreeMap<String, (usize, String)>) -> StandIns {
    let blocks = stages.configs.iter().flat_map(|config| &config.blocks).unique_by(|block| &block.text);
    let blocks = Vec::from_iter(blocks.map(|block| (block.line, Outline::of(block.text.clone()))));
    let all = Outline::of(stages.every_block_once());
    let providers = BTreeSet::from_iter(all.types().into_iter().map(provider_of).chain(["aws", "awscc", "random"]));
    let names = stages.configs.iter().flat_map(|config| &config.blocks).flat_map(|block| block.names.clone());
    let mut maker = Maker { declared: names.collect(), ..Maker::default() };

    let mut usages = BTreeMap::<String, Usage>::new();
    for (line, block) in &blocks {
        for part in &block.parts {
            if let ["variable", name] = part.keys()[..] {
                usages.entry(format!("var.{name}")).or_insert_with(|| Usage::at(*line));
            }
            if matches!(part.keys()[..], ["moved" | "removed", .., "from"]) {
                continue;
            }
            for names in &part.references {
                let Some((address, below)) = address_in(names, part.path.last(), &providers) else { continue };
                usages.entry(address.clone()).or_insert_with(|| Usage::at(*line)).note(&address, below, part, block);
            }
        }
    }
    for (address, usage) in &usages {
        if let Some(name) = address.strip_prefix("var.") {
            maker.add_variable(name, usage, &all, given.get(name));
            if let Some((line, _)) = given.get(name) {
                stages.forget_aside(*line);
            }
        } else if !maker.is_declared(address) {
            maker.add(address, usage);
        }
    }
    maker.rename_in(stages);
    maker.add_what_is_looked_up(stages, &all);

    let mut stand_ins = maker.finish();
    for name in zip_files_in(&all.text) {
        stand_ins.remarks.push(format!("the report has no {name}, so that is a stand-in"));
        stand_ins.files.insert(name.into(), small_zip().unwrap_or_default());
    }
    stand_ins
}

/// What a reference names, and the names below that. Any other first name may be a loop's variable.
fn address_in<'a>(
    names: &'a [String],
    argument: Option<&String>,
    providers: &BTreeSet<&str>,
) -> Option<(String, &'a [String])> {
    let length = match names[0].as_str() {
        name if providers.contains(name) && argument.is_some_and(|argument| argument == "provider") => {
            return Some((format!("provider.{}", names.join(".")), &[]));
        }
        "data" | "ephemeral" | "module" => 3,
        "var" | "local" => 2,
        name if name.contains('_') && providers.contains(provider_of(name)) => 2,
        _ => return None,
    };
    let (address, below) = names.split_at_checked(length)?;
    Some((address.join("."), below))
}

impl Maker {
    fn is_declared(&self, address: &str) -> bool {
        let owner = if address.starts_with("module.") { address.rsplit_once('.').map(|(call, _)| call) } else { None };
        self.declared.contains(owner.unwrap_or(address))
    }

    fn add_variable(&mut self, name: &str, usage: &Usage, config: &Outline, given: Option<&(usize, String)>) {
        let address = format!("var.{name}");
        let is_declared = self.is_declared(&address);
        let (mark, value) = if let Some((line, value)) = given {
            (guess("", *line, &format!("this is the value of {address}.")), value.clone())
        } else if config.find(&["variable", name, "default"]).is_some() {
            return;
        } else {
            let declared_type = config.find(&["variable", name, "type"]).map(|part| config.written(part));
            if let Some(reference) = usage.reference(name) {
                self.add_local_for(&address, &reference, usage.line);
                if !is_declared {
                    return;
                }
            } else {
                self.made.push(address.clone());
            }
            (guess("", usage.line, &format!("{address} has no value.")), usage.value(name, declared_type))
        };

        if is_declared {
            self.values.push(format!("{mark}{name} = {value}\n"));
        } else {
            self.code.push(format!("{mark}variable {} {{\n  default = {value}\n}}\n", hcl::string(name)));
        }
    }

    fn add(&mut self, address: &str, usage: &Usage) {
        let Some((kind, name)) = address.rsplit_once('.') else { return };
        let mark = guess("", usage.line, &format!("{address} is not defined."));
        if kind == "local" || kind.starts_with("module.") {
            let hint = name.trim_start_matches(PLACEHOLDER);
            let value = usage.reference(hint).unwrap_or_else(|| usage.value(hint, None));
            if kind != "local" {
                return self.add_local_for(address, &value, usage.line);
            }
            let mark = guess("", usage.line, &format!("the value of {hint} is not given."));
            self.add_code(format!("{mark}locals {{\n  {name} = {value}\n}}\n"), usage.line);
        } else if let Some(provider) = kind.strip_prefix("provider.") {
            self.code.push(format!("{mark}provider \"{provider}\" {{\n  alias = \"{name}\"\n}}\n"));
        } else if let Some(usual) = USUAL.get(kind) {
            let block = self.instance_of(usual, name, usage.is_indexed);
            self.declared.insert(address.to_owned());
            self.add_code(mark + &block, usage.line);
        } else if usage.fields.is_empty() && usage.is_only_waited_for {
            let empty = format!("{PLACEHOLDER}{}", address.replace('.', "_"));
            self.code.push(format!("{mark}resource \"terraform_data\" \"{empty}\" {{}}\n"));
            self.renamed.insert(address.to_owned(), format!("terraform_data.{empty}"));
        } else if !usage.fields.is_empty() && !usage.is_indexed {
            // Mere texts, which are enough for a bug that shows before the cloud is asked.
            return self.add_local_for(address, &usage.value(name, None), usage.line);
        } else {
            self.missing.push(format!("{address} (line {})", usage.line));
            return;
        }
        self.made.push(address.to_owned());
    }

    /// `NUMBER` keeps the names and address ranges of stand-ins apart.
    fn instance_of(&self, usual: &str, name: &str, is_indexed: bool) -> String {
        let block = usual.replacen(&format!("\"{USUAL_NAME}\""), &hcl::string(name), 1);
        let number = self.declared.len() * 3 % 250;
        if !is_indexed {
            return block.replace("${NUMBER}", &number.to_string()).replace("NUMBER", &number.to_string());
        }
        let block = block.replace("NUMBER", &format!("({number} + count.index)")).replacen("{}", "{\n}", 1);
        block.replacen("{\n", "{\n  count = 3\n\n", 1)
    }

    /// A variable cannot hold a resource's id, and a module that is not there has no outputs.
    fn add_local_for(&mut self, address: &str, value: &str, line: usize) {
        let local = format!("{PLACEHOLDER}{}", address.trim_start_matches("var.").replace('.', "_"));
        let mark = guess("", line, &format!("{address} has no value, so the config reads this in its place."));
        if self.declared.insert(format!("local.{local}")) {
            self.add_code(format!("{mark}locals {{\n  {local} = {value}\n}}\n"), line);
        }
        self.renamed.insert(address.to_owned(), format!("local.{local}"));
        self.made.push(address.to_owned());
    }

    /// With the usual stand-ins that it refers to, as a subnet does to a VPC.
    fn add_code(&mut self, code: String, line: usize) {
        let parts = Outline::of(code.clone()).parts;
        let references = Vec::from_iter(parts.iter().flat_map(|part| &part.references).map(|names| names.join(".")));
        for (kind, usual) in USUAL.iter() {
            let address = format!("{kind}.{USUAL_NAME}");
            let is_needed = references.iter().any(|reference| reference.starts_with(&address));
            if is_needed && self.declared.insert(address.clone()) {
                let is_indexed = kind == "aws_subnet";
                let mark = guess("", line, "another stand-in needs this.");
                self.add_code(mark + &self.instance_of(usual, USUAL_NAME, is_indexed), line);
            }
        }
        self.code.push(code);
    }

    fn rename_in(&self, stages: &mut Stages) {
        static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:(?:data|module)\.)?[\w-]+\.[\w-]+"));
        let renamed =
            |groups: &Captures<'_>| self.renamed.get(&groups[0]).map_or(&groups[0], String::as_str).to_owned();
        for block in stages.configs.iter_mut().flat_map(|config| &mut config.blocks) {
            if !block.names[0].starts_with("var.") {
                block.text = REFERENCE.replace_all(&block.text, renamed).into_owned();
            }
        }
    }

    fn finish(self) -> StandIns {
        let mut stand_ins = StandIns::default();
        if !self.made.is_empty() {
            stand_ins.remarks.push(format!("made stand-ins for {}", self.made.iter().unique().join(", ")));
        }
        if !self.missing.is_empty() {
            let remark = format!("the report leaves these undefined: {}", self.missing.join(", "));
            stand_ins.gap = Some(format!("Define these in the config: {}.", self.missing.join(", ")));
            stand_ins.remarks.push(remark);
        }
        for (name, pieces) in [(CODE, self.code), (VALUES, self.values)] {
            if !pieces.is_empty() {
                stand_ins.files.insert(name.into(), pieces.join("\n").into());
            }
        }
        stand_ins
    }
}

/// The code of a function, unless the config packs it itself. The paths cannot leave the config's folder.
fn zip_files_in(config: &str) -> BTreeSet<&str> {
    static ZIP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?:filename\s*=\s*|file\w+\()"(?:\$\{path\.(?:module|root)\}/|\./)?((?:[\w-]{1,50}/){0,4}\w[\w.-]{0,99}\.(?:zip|jar))""#,
        )
    });
    if config.contains("\"archive_file\"") {
        return BTreeSet::new();
    }
    ZIP.captures_iter(config).map(|groups| groups.extract::<1>().1[0]).collect()
}

fn small_zip() -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("stand-in.txt", zip::write::SimpleFileOptions::default())?;
    zip.write_all(b"The report did not include this file.\n")?;
    Ok(zip.finish()?.into_inner())
}
