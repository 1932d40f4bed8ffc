//! Finds Terraform blocks among prose, plans and logs.

use std::collections::BTreeSet;

use super::{Line, Section, pattern};
use crate::config::outline;
use crate::source::Source;

/// The config, and the line and text of each block that cannot be a part of it.
pub(super) fn extract(lines: &[Line<'_>]) -> (String, Vec<(usize, String)>) {
    let opening = pattern(
        r#"^\s*(?:(?:resource|data|ephemeral)(?:\s+["“]?[\w-]+["”]?){2}|(?:provider|variable|module|output|check)\s+["“]?[\w-]+["”]?|locals|terraform|import|moved|removed)\s*\{"#,
    );
    // A plan and `terraform show` print resources too, each under a comment with its address.
    let shown = pattern(r"^\s*# (?:\S+:|\S+ (?:will|must|has|is) .*|\(.*\))$");
    let is_start =
        |place: &usize| opening.is_match(lines[*place].text) && !(*place > 0 && shown.is_match(lines[place - 1].text));
    let mut starts = Vec::from_iter((0..lines.len()).filter(is_start));
    // Elsewhere they are variations and workarounds.
    if starts.iter().any(|start| lines[*start].section == Section::Config && lines[*start].text.contains("resource")) {
        starts.retain(|start| lines[*start].section == Section::Config);
    }

    let indent = |place: usize| lines[place].text.len() - lines[place].text.trim_start().len();
    let (mut blocks, mut set_aside, mut declared, mut done) = (Vec::new(), Vec::new(), BTreeSet::new(), 0);
    for (number, &start) in starts.iter().enumerate() {
        if start < done {
            continue;
        }
        let next =
            starts[number + 1..].iter().copied().find(|next| indent(*next) <= indent(start)).unwrap_or(lines.len());
        let end = (start..next).find(|place| {
            lines[*place].text.trim_start().starts_with("```") || lines[*place].section != lines[start].section
        });
        let span = &lines[start..end.unwrap_or(next)];
        let Some((length, block)) = parse(span) else {
            let length = span.iter().rposition(|line| line.text.trim() == "}").map_or(1, |last| last + 1);
            set_aside.push((start + 1, join(&span[..length])));
            done = start + length;
            continue;
        };
        done = start + length;
        let parts = outline::parts(&Source::new("main.tf", &block)).unwrap_or_default();
        let mut names = Vec::from_iter(parts.iter().filter_map(|part| Some(part.declares()?.join("."))));
        names.extend(names.is_empty().then(|| block.clone()));
        if names.iter().any(|name| declared.contains(name)) {
            set_aside.push((start + 1, block));
        } else {
            declared.extend(names);
            blocks.push(block);
        }
    }
    (blocks.join("\n"), set_aside)
}

/// Without the first line's indentation, and without the lines that only say that something was left out.
fn join(lines: &[Line<'_>]) -> String {
    let indent = lines.first().map_or("", |first| &first.text[..first.text.len() - first.text.trim_start().len()]);
    let kept = lines.iter().map(|line| line.text).filter(|text| !["...", "…", "[...]"].contains(&text.trim()));
    kept.map(|text| format!("{}\n", text.strip_prefix(indent).unwrap_or(text).trim_end())).collect()
}

/// The fewest lines that make a block. Braces in strings can mislead the count, so the parser decides.
fn parse(lines: &[Line<'_>]) -> Option<(usize, String)> {
    const ATTEMPTS: usize = 8;
    let mut depth = 0;
    let mut balanced = (1..=lines.len()).filter(|length| {
        let text = lines[length - 1].text;
        depth += text.matches('{').count() as isize - text.matches('}').count() as isize;
        text.contains('}') && (depth <= 0 || text.starts_with('}'))
    });
    balanced.by_ref().take(ATTEMPTS).find_map(|length| {
        let text = join(&lines[..length]);
        let straight = text.replace(['“', '”'], "\"");
        [text, straight]
            .into_iter()
            .find(|text| Source::new("main.tf", text).parse_hcl().is_ok())
            .map(|text| (length, text))
    })
}
