//! Finds Terraform blocks among prose, plans and logs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use hcl_edit::Span;
use regex::{Captures, Regex};

use super::diff::{self, Hunk};
use super::lines::{self, Line, Section};
use super::{MAIN, Outline};
use crate::regexes::pattern;
use crate::source::Source;

/// The prefix of a local that stands where the report has a placeholder.
pub const PLACEHOLDER: &str = "stand_in_";

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let label = r#"\s+(?:["“]|&quot;)?[^\s"“”&{]*(?:["”]|&quot;)?"#;
    let kinds = format!(
        r"(?:resource|data|ephemeral|action)(?:{label}){{2}}|(?:provider|variable|module|output|check){label}|locals|terraform|import|moved|removed"
    );
    pattern(&format!(r"^\s*`*(?:{kinds})\s*(?:\{{|$)"))
});
static LOCKED_PROVIDER: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*provider\s+"[^"]*/"#));
/// A value that the reporter has blanked out, or an id from their account.
static BLANKED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let blank = r"<[^<>\n]+>|[xX*]{3,}|\.\.\.|\[?(?:REDACTED|redacted)\]?";
    let value = format!(r#"(?:{blank}|"(?:{blank}|(?:vpc|subnet|sg|ami)-(?:[0-9a-fxyzXYZ*.]{{3,}}|{blank}))")"#);
    pattern(&format!(r"(?m)^(\s*(\w+)\s*=\s*)(?:{value}|\[\s*(?:{value}\s*,?\s*)+\])([ \t]*,?[ \t]*(?:#.*|//.*)?)$"))
});
static BLANKED_ACCOUNT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(arn:aws:[\w-]+:[\w-]*:)(?:[xX*#.]+|<[^<>\n]+>|[A-Z_-]{4,}|\d{1,11}|\d+[xX*]+\d*):"));

#[derive(Clone, Debug)]
pub struct Block {
    pub line: usize,
    /// With the comments above it.
    pub text: String,
    /// What it declares. One that declares nothing is known by its whole text.
    pub names: Vec<String>,
    pub is_resource: bool,
    /// Whether something that the reporter left out was dropped or filled in.
    pub is_mended: bool,
}

#[derive(Debug)]
pub enum Code {
    Block(Block),
    /// What looks like code, and is no whole block.
    Broken {
        line: usize,
        text: String,
    },
    /// A fenced block of the config's section that is no HCL, such as a policy that the config reads.
    Other {
        line: usize,
        text: String,
    },
    Diff {
        line: usize,
        text: String,
        hunks: Vec<Hunk>,
    },
}

/// The code of one fenced block, or of the lines between two.
#[derive(Debug)]
pub struct Passage {
    pub section: Section,
    pub code: Vec<Code>,
}

#[derive(Debug, Default)]
pub struct Found {
    pub passages: Vec<Passage>,
    /// The line and the value of each `name = value` outside a block, as in a file of variables.
    pub assignments: BTreeMap<String, (usize, String)>,
    /// The numbers of the lines that hold code.
    pub taken: BTreeSet<usize>,
}

/// Counted before any of it is parsed.
pub fn is_too_large(lines: &[Line]) -> bool {
    const MOST_LINES: usize = 3000;
    const MOST_BYTES: usize = 200_000;
    let with_blocks =
        lines::passages(lines).filter(|lines| lines[0].section != Section::Log && !block_starts(lines).is_empty());
    let is_code = |line: &&Line| {
        line.text.contains(['=', '{']) && !line.text.contains(" [DEBUG] ") && !line.text.contains(" [TRACE] ")
    };
    let sizes = Vec::from_iter(with_blocks.flatten().filter(is_code).map(|line| line.text.len()));
    sizes.len() > MOST_LINES || sizes.iter().sum::<usize>() > MOST_BYTES
}

pub fn find(lines: &[Line]) -> Found {
    let mut found = Found::default();
    for lines in lines::passages(lines) {
        let section = lines[0].section;
        let mut code = if let Some(hunks) = diff::hunks(lines) {
            found.take(lines);
            vec![Code::Diff { line: lines[0].number, text: join(lines), hunks }]
        } else if section == Section::Log {
            Vec::new()
        } else {
            found.scan(lines)
        };
        let has_text = lines.iter().any(|line| !line.text.trim().is_empty());
        if code.is_empty()
            && has_text
            && section == Section::Config
            && lines[0].fence.is_some()
            && !found.taken.contains(&lines[0].number)
        {
            found.take(lines);
            code.push(Code::Other { line: lines[0].number, text: join(lines) });
        }
        if !code.is_empty() {
            found.passages.push(Passage { section, code });
        }
    }
    found
}

/// The whole blocks of a text that is no part of the report as it stands, such as one side of a diff.
pub fn in_text(text: &str, number: usize) -> Vec<Code> {
    let line = |text: &str| Line { number, text: text.to_owned(), fence: Some(0), ..Line::default() };
    Found::default().scan(&Vec::from_iter(text.lines().map(line)))
}

impl Found {
    fn take(&mut self, lines: &[Line]) {
        self.taken.extend(lines.iter().map(|line| line.number));
    }

    fn scan(&mut self, lines: &[Line]) -> Vec<Code> {
        let mut code = Vec::new();
        let starts = block_starts(lines);
        let mut first_unread = 0;
        for (number, &start) in starts.iter().enumerate() {
            if start < first_unread {
                continue;
            }
            let with_comments = first_unread + comments_start(&lines[first_unread..start]);
            code.extend(self.loose(&lines[first_unread..with_comments]));

            let end = furthest_end(lines, start, &starts[number + 1..]);
            let parsed = parse(&lines[start..]).or_else(|| parse_unclosed(&lines[start..end]));
            let closed = lines[start..end].iter().rposition(|line| line.text.trim() == "}");
            first_unread = start + parsed.as_ref().map_or(closed.unwrap_or(0) + 1, |(length, _)| *length);
            self.take(&lines[with_comments..first_unread]);

            let is_printed = start > 0 && is_address_of(&lines[start - 1].text, &lines[start].text);
            if (is_printed && lines[start].section != Section::Config) || LOCKED_PROVIDER.is_match(&lines[start].text) {
                continue;
            }
            code.push(match parsed {
                Some((_, block)) => {
                    Code::Block(Block { text: join(&lines[with_comments..start]) + &block.text, ..block })
                }
                None => Code::Broken { line: lines[start].number, text: join(&lines[start..first_unread]) },
            });
        }
        code.extend(self.loose(&lines[first_unread..]));
        code
    }

    /// What stands between blocks: values for variables, a piece of a block, or no code at all.
    fn loose(&mut self, lines: &[Line]) -> Option<Code> {
        static LOOKS_LIKE_CODE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"^\s*(?:[\w-]+\s*=\s*\S.*|\w+(?: +\S+){0,2} *\{ *\}?)\s*$"#));
        let text = join(lines);
        let first = lines.iter().find(|line| LOOKS_LIKE_CODE.is_match(&line.text))?;
        let body = Source::new(MAIN, &text).parse_hcl().ok();
        let is_where_code_belongs = match first.section {
            Section::Config => true,
            Section::Opening | Section::Steps => first.fence.is_some() && body.is_some(),
            _ => false,
        };
        let is_printed = text.contains(" will be ") || text.contains(" must be replaced") || text.contains("Error: ");
        if !is_where_code_belongs || is_printed || body.as_ref().is_some_and(|body| body.is_empty()) {
            return None;
        }

        for attribute in body.iter().flat_map(|body| body.attributes()) {
            let value = attribute.value.span().and_then(|span| text.get(span)).unwrap_or_default();
            self.assignments.entry(attribute.key.to_string()).or_insert((first.number, value.to_owned()));
        }
        if first.fence.is_some() {
            self.take(lines);
        }
        Some(Code::Broken { line: first.number, text })
    }
}

/// A plan and `terraform show` print resources too, each under a comment with its address.
fn is_address_of(comment: &str, opening: &str) -> bool {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^\s*# (?:(?:\S+\.)?(\w+)\.[^.\s]+(?::| will be imported| has moved to \S+)|\((?:imported|moved) from .*\))$",
        )
    });
    let Some(groups) = ADDRESS.captures(comment) else { return false };
    groups.get(1).is_none_or(|type_name| opening.contains(&format!("\"{}\"", type_name.as_str())))
}

/// The places of the lines that open a block, outside `/* … */`.
fn block_starts(lines: &[Line]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut is_in_comment = false;
    for (place, line) in lines.iter().enumerate() {
        is_in_comment |= line.text.trim_start().starts_with("/*");
        let has_brace = line.text.contains('{') || lines.get(place + 1).is_some_and(|next| next.text.trim() == "{");
        if !is_in_comment && has_brace && OPENING.is_match(&line.text) {
            starts.push(place);
        }
        is_in_comment &= !line.text.contains("*/");
    }
    starts
}

/// Where the comments begin that end these lines. Outside a fence, an empty line parts them from a heading.
fn comments_start(lines: &[Line]) -> usize {
    let is_comment = |line: &&Line| {
        let text = line.text.trim_start();
        let is_gap = text.is_empty() && line.fence.is_some();
        is_gap || (!line.is_heading && (text.starts_with('#') || text.starts_with("//")))
    };
    let start = lines.len() - lines.iter().rev().take_while(is_comment).count();
    start + lines[start..].iter().take_while(|line| line.text.trim().is_empty()).count()
}

/// A broken block ends before the next block that is not indented further.
fn furthest_end(lines: &[Line], start: usize, later_starts: &[usize]) -> usize {
    let indent = |place: usize| indentation(&lines[place].text).len();
    later_starts.iter().copied().find(|next| indent(*next) <= indent(start)).unwrap_or(lines.len())
}

fn indentation(text: &str) -> &str {
    &text[..text.len() - text.trim_start().len()]
}

/// Without the first line's indentation.
fn join(lines: &[Line]) -> String {
    let indent = lines.first().map_or("", |first| indentation(&first.text));
    lines.iter().map(|line| format!("{}\n", line.text.strip_prefix(indent).unwrap_or(&line.text))).collect()
}

/// The fewest lines that make a block. Braces in strings can mislead the count, so the parser decides.
fn parse(lines: &[Line]) -> Option<(usize, Block)> {
    const ATTEMPTS: usize = 8;
    const LONGEST: usize = 2000;
    let mut depth = 0;
    let mut attempts = 0;
    for (place, Line { text, .. }) in lines.iter().take(LONGEST).enumerate() {
        depth += text.matches('{').count() as isize - text.matches('}').count() as isize;
        let looks_closed = text.contains('}') && (depth <= 0 || text.starts_with('}'));
        if !looks_closed {
            continue;
        }
        if let Some(block) = Block::parse(&join(&lines[..=place]), lines[0].number) {
            return Some((place + 1, block));
        }
        attempts += 1;
        if attempts == ATTEMPTS {
            break;
        }
    }
    None
}

/// A block whose last brace was not copied.
fn parse_unclosed(lines: &[Line]) -> Option<(usize, Block)> {
    lines[0].fence?;
    let block = Block::parse(&format!("{}\n}}\n", join(lines).trim_end()), lines[0].number)?;
    Some((lines.len(), Block { is_mended: true, ..block }))
}

impl Block {
    pub fn parse(written: &str, line: usize) -> Option<Self> {
        let written = format!("{}\n", written.trim().trim_matches('`'));
        let with_plain_quotes = lines::decoded(&written).replace(['“', '”'], "\"");
        for copied in [written, with_plain_quotes] {
            let filled = with_blanks_filled(&copied);
            let plain = without_annotations(&filled);
            for text in [&filled, &plain, &with_quotes_paired(&plain)] {
                let outline = Outline::of(text.clone());
                if let Some(first) = outline.parts.first() {
                    let is_resource = first.path[0] == "resource";
                    let is_mended = *text != copied;
                    return Some(Self {
                        line,
                        names: declared_names(&outline),
                        is_resource,
                        is_mended,
                        text: outline.text,
                    });
                }
            }
        }
        None
    }

    /// Whether they differ in no more than spaces and whole lines of comment.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let code = |text: &str| -> String {
            let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', '/']));
            lines.flat_map(str::split_whitespace).collect()
        };
        code(&self.text) == code(&other.text)
    }
}

fn with_blanks_filled(text: &str) -> String {
    let local = |groups: &Captures<'_>| format!("{}local.{PLACEHOLDER}{}{}", &groups[1], &groups[2], &groups[3]);
    // These blocks cannot read a local, and do without the value.
    let is_constant = text.starts_with("terraform") || text.starts_with("variable");
    let text = if is_constant { BLANKED_VALUE.replace_all(text, "") } else { BLANKED_VALUE.replace_all(text, local) };
    BLANKED_ACCOUNT.replace_all(&text, format!("${{1}}{}:", crate::secrets::EMULATED_ACCOUNT)).into_owned()
}

/// Dots for what was left out, and arrows that point at a line.
fn without_annotations(text: &str) -> String {
    static ELLIPSIS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^[ \t]*(?:[(\[<]?(?:\.{2,}|…)[)\]>]?|<[\w .]+>)[ \t]*\n"));
    static ARROW: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m) +((?:<<|<-+|<=+|←) .*)$"));
    ELLIPSIS.replace_all(&ARROW.replace_all(text, " # $1"), "").replace("{ ... }", "{}").replace("{...}", "{}")
}

/// A string whose closing quote was left out, or typed twice.
fn with_quotes_paired(text: &str) -> String {
    static UNPAIRED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)^([ \t]*\w+ *= *"[^"\n{]*[^"\s{])(?:"")?[ \t]*$"#));
    UNPAIRED.replace_all(text, "$1\"").into_owned()
}

fn declared_names(block: &Outline) -> Vec<String> {
    let mut names = Vec::new();
    for part in &block.parts {
        match part.keys()[..] {
            ["provider", name] => {
                let alias = block.find(&["provider", name, "alias"]).and_then(|alias| alias.text.as_deref());
                names.push(format!("provider.{name}.{}", alias.unwrap_or_default()));
            }
            ["terraform", "required_providers"] => names.push(part.path.join(".")),
            _ => names.extend(part.declares().map(|names| names.join("."))),
        }
    }
    if names.is_empty() { vec![block.text.clone()] } else { names }
}
