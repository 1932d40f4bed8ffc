//! Reads a report's steps to reproduce.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Outline;
use super::edits::{self, Edit};
use super::lines::{Line, Section};
use super::stages::Stages;
use crate::regexes::pattern;

static BULLET: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^\s*(?:(?:step )?\d+[.):]+|[-*•$>#]+)?\s*"));
/// Ends before the last word, which belongs to the next clause.
static BREAK: LazyLock<Regex> = LazyLock::new(|| {
    let verbs = "terraform|run|re-?run|re-?apply|apply|plan|change|modify|update|remove|add|set|observe|see";
    pattern(&format!(r"(?i)(?:,? and then |,? then |; | && |\. |,? and |, )(`?(?:{verbs})\b)"))
});
/// As in "change `a` to 1 and `b` to 2".
static FURTHER_SETTING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:,? and|,) (`?\w+`? ?(?:to |=))"));
static FLAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#" --?(var-file|var|target|replace|refresh)[= ]+('[^']*'|"[^"]*"|[^\s`]+)"#));
const OPENER: &str =
    r"(?i)^(?:(?:then|now|next|first|finally|and|try to|attempt to|run|re-?run|execute|do|an?)[ ,]+)*`?";
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let named = r"\b(?:terraform|terragrunt|tofu|tf) (?<named>plan|apply|refresh|destroy|import)\b";
    pattern(&format!(
        r"{OPENER}(?:re-?)?(?<bare>plan|apply|destroy|import)(?:`|$|[.,]| (?:the|this|it|again|with|without|above|config|changes?)\b)|{named}"
    ))
});
static EDIT: LazyLock<Regex> = LazyLock::new(|| {
    let verbs = "change|modify|update|edit|set|add|remove|delete|un-?comment|comment|increase|decrease|rename|switch|enable|disable|replace|toggle|bump|make (?:an?|any|some|the|this|that) (?:\\w+ )?(?:change|edit|update)s?";
    pattern(&format!(r"{OPENER}(?:manually )?(?:{verbs})\b"))
});
/// As in "turn it on again by removing `state`".
static EDIT_AS_MEANS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\bby (?:(?<remove>removing|deleting|commenting out)|(?<add>adding)|changing|setting|updating) ")
});
static CREATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"{OPENER}(?:create|deploy|provision|launch|have)\b")));
static UPGRADE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:upgrade|update|bump|switch|change)\b.*\bprovider\b(?: version| to|[ .]*$| from)|\bupgrade to\b.*\d\.\d",
    )
});
static OUTSIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:console|portal|manually|by hand|outside|out of band|aws cli)\b|^`?aws [\w-]+ [\w-]+")
});
/// Commands that change the state or the files.
static OTHER_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let of_terraform =
        r"\b(?:terraform|terragrunt|tofu|tf) (?:taint|untaint|state (?:rm|mv|push)|workspace (?:new|select))\b";
    let of_a_shell = r"(?:sed|perl) -\w*i|(?:rm|mv|cp|vim?|nano) .*\.tf|echo .*> ?\S+\.tf(?:vars)?\b|git (?:apply|checkout|switch) |export TF_VAR_";
    pattern(&format!("{of_terraform}|{OPENER}(?:{of_a_shell})"))
});
static LOOKING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"{OPENER}(?:look|see|observe|check|verify|notice|note|confirm|inspect|view|aws \S+ (?:get|list|describe))\b"
    ))
});

#[derive(Debug)]
pub struct ReportedStep {
    pub line: usize,
    pub words: String,
    pub deed: Deed,
    /// The path of what the step says to do without.
    pub without: Option<String>,
    /// The name and the value of each flag of its command that changes what happens.
    pub flags: Vec<(String, String)>,
}

#[derive(Debug, PartialEq)]
pub enum Deed {
    /// `plan`, `apply`, `refresh` or `destroy`.
    Terraform(&'static str),
    /// With the resource's address, if that is clear.
    Import(Option<String>),
    /// "Create a bucket", which may mean an apply, or only writing its config.
    Creation,
    /// `None` if the words do not say enough.
    Edit(Option<Edit>),
    Upgrade,
    /// A change made behind Terraform's back.
    Outside,
    /// `terraform state rm`, `sed -i` and the like.
    OtherCommand,
    Remark,
}

/// `code` are the numbers of the lines that hold a config. `affected` is the type that the report is about.
pub fn read(lines: &[Line], code: &BTreeSet<usize>, stages: &Stages, affected: Option<&str>) -> Vec<ReportedStep> {
    const MOST: usize = 50;
    let configs = Vec::from_iter(stages.configs.iter().map(|config| Outline::of(config.text())));
    let start = lines.iter().find(|line| line.section == Section::Steps).map_or(0, |line| line.number);
    let mut steps = Vec::new();
    for line in lines {
        if line.section != Section::Steps || line.is_heading || code.contains(&line.number) {
            continue;
        }
        if steps.len() >= MOST {
            let words = format!("{} (and all that follows)", line.text);
            steps.push(ReportedStep {
                line: line.number,
                words,
                deed: Deed::Edit(None),
                without: None,
                flags: Vec::new(),
            });
            break;
        }
        // A step is about the last config that the steps have shown.
        let shown = stages.configs.iter().rposition(|config| (start..line.number).contains(&config.line));
        let config = &configs[shown.unwrap_or(0)];
        let sentence = BULLET.replace(&line.text, "");
        let mut is_outside = false;
        for clause in clauses(&sentence).iter().take(MOST).map(|clause| clause.trim()) {
            let mut deed = deed_of(clause, config, affected);
            // "In the console, change x" is one change.
            if is_outside && matches!(deed, Deed::Edit(_)) {
                deed = Deed::Remark;
            }
            is_outside = deed == Deed::Outside;
            let is_output = line.fence.is_some() && deed == Deed::Remark;
            let is_nothing = ["", "_No response_", "terraform init", "`terraform init`"].contains(&clause);
            if !is_output && !is_nothing {
                let flag =
                    |groups: Captures<'_>| (groups[1].to_owned(), groups[2].trim_matches(['\'', '"']).to_owned());
                let flags = FLAG.captures_iter(clause).map(flag).collect();
                let without = edits::withheld(clause, config);
                steps.push(ReportedStep { line: line.number, words: clause.replace('`', ""), deed, without, flags });
            }
        }
    }
    if let Some(told) = edit_in_a_comment(lines, code, &configs[0], affected) {
        match steps.iter_mut().find(|step| matches!(step.deed, Deed::Edit(_))) {
            Some(vague) if vague.deed == Deed::Edit(None) => *vague = told,
            Some(_) => {}
            None => {
                let applied = steps.iter().position(|step| step.deed == Deed::Terraform("apply"));
                steps.insert(applied.map_or(steps.len(), |place| place + 1), told);
            }
        }
    }
    steps
}

fn clauses(sentence: &str) -> Vec<String> {
    let mut clauses = Vec::new();
    for clause in BREAK.replace_all(sentence, "\n$1").lines() {
        let settings =
            if EDIT.is_match(clause) { FURTHER_SETTING.replace_all(clause, "\nset $1") } else { clause.into() };
        clauses.extend(settings.lines().map(str::to_owned));
    }
    clauses
}

/// As in `size = 1 # change to 2 after the first apply`.
fn edit_in_a_comment(
    lines: &[Line],
    code: &BTreeSet<usize>,
    config: &Outline,
    affected: Option<&str>,
) -> Option<ReportedStep> {
    static TOLD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^\s*(\w+)\s*=.*\s(?:#|//)[\s<-]*(?:then )?(change|update|toggle|remove)(?: (?:this|it|me))?( to \S+)?(?:$| after| and| then| later| on)",
        )
    });
    let mut told = lines
        .iter()
        .filter(|line| code.contains(&line.number))
        .filter_map(|line| Some((line, TOLD.captures(&line.text)?)));
    let (line, groups) = told.next()?;
    let words = format!("{} `{}`{}", &groups[2], &groups[1], groups.get(3).map_or("", |value| value.as_str()));
    let deed = Deed::Edit(edits::spelt_out(&words, config, affected));
    Some(ReportedStep { line: line.number, words: words.replace('`', ""), deed, without: None, flags: Vec::new() })
}

/// The words of the edit that a clause asks for, as a command.
fn edit_in(clause: &str) -> Option<String> {
    if let Some(groups) = EDIT_AS_MEANS.captures(clause) {
        let verb = ["remove", "add"].into_iter().find(|verb| groups.name(verb).is_some()).unwrap_or("change");
        return Some(format!("{verb} {}", &clause[groups.get_match().end()..]));
    }
    if EDIT.is_match(clause) { Some(clause.to_owned()) } else { None }
}

fn deed_of(clause: &str, config: &Outline, affected: Option<&str>) -> Deed {
    if LOOKING.is_match(clause) {
        return Deed::Remark;
    }
    if OTHER_COMMAND.is_match(clause) {
        return Deed::OtherCommand;
    }
    if OUTSIDE.is_match(clause) {
        return Deed::Outside;
    }
    if UPGRADE.is_match(clause) {
        return Deed::Upgrade;
    }
    if let Some(words) = edit_in(clause) {
        return Deed::Edit(edits::spelt_out(&words, config, affected));
    }
    let Some(groups) = COMMAND.captures(clause) else {
        return if CREATION.is_match(clause) { Deed::Creation } else { Deed::Remark };
    };
    let command = groups.name("named").or(groups.name("bare")).map(|name| name.as_str().to_lowercase());
    match command.as_deref() {
        Some("import") => {
            let named = clause.split([' ', '`', '\'']).find_map(|word| config.instance_for(word));
            Deed::Import(named.or_else(|| config.instance_for(affected?)))
        }
        Some("plan") => Deed::Terraform("plan"),
        Some("refresh") => Deed::Terraform("refresh"),
        Some("destroy") => Deed::Terraform("destroy"),
        _ if clause.contains(" -destroy") => Deed::Terraform("destroy"),
        _ if clause.contains(" -refresh-only") => Deed::Terraform("refresh"),
        _ => Deed::Terraform("apply"),
    }
}
