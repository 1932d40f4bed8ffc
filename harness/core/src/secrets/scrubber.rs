//! Replaces each secret by one stand-in, wherever and however it is written.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use regex::{Captures, Regex};
use serde_json::Value as Json;

use super::{Secrets, encodings, is_large_document, is_long};
use crate::hcl;

/// Follows a whole value, so that a fixed text can be made to match at its end.
pub const END: char = '\u{ffff}';

#[derive(Debug, Default)]
pub struct Scrubber {
    stand_ins: BTreeMap<String, String>,
    /// Long secrets, in every form.
    anywhere: Replacer,
    /// Short ones, with the quotes that show them to be whole.
    quoted: Replacer,
}

#[derive(Debug, Default)]
struct Replacer {
    forms: BTreeMap<String, String>,
    searcher: Option<AhoCorasick>,
}

impl Replacer {
    fn new(forms: BTreeMap<String, String>) -> Self {
        let searcher = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(forms.keys());
        Self { searcher: Some(searcher.expect("a config's limits keep its secrets far below the searcher's")), forms }
    }

    fn replace(&self, text: &str) -> String {
        let mut replaced = String::new();
        match &self.searcher {
            Some(searcher) => searcher.replace_all_with(text, &mut replaced, |_, form, replaced| {
                replaced.push_str(&self.forms[form]);
                true
            }),
            None => replaced.push_str(text),
        }
        replaced
    }
}

impl Scrubber {
    /// `fixed` are further texts to replace, such as paths, each with a stand-in of its own.
    pub fn new(secrets: &Secrets, fixed: &[(String, String)]) -> Self {
        let mut stand_ins = BTreeMap::from_iter(fixed.iter().cloned());
        let mut anywhere =
            BTreeMap::from_iter(fixed.iter().flat_map(|(text, stand_in)| encodings::forms(text, stand_in)));
        let (mut quoted, mut traces, mut count) = (BTreeMap::new(), BTreeMap::new(), 0);
        // Shortest first, so that a secret finds its pieces, and any of which it is an encoding, in place.
        let mut ordered = Vec::from_iter(secrets.0.keys());
        ordered.sort_by_key(|secret| secret.len());
        for secret in ordered {
            let known = anywhere.get(secret).cloned().or_else(|| from_pieces(secret, &stand_ins));
            let stand_in = known.unwrap_or_else(|| {
                count += 1;
                match secret.len() {
                    // A number must stay one, and an account id must keep its length.
                    digits @ 8..=18 if secret.bytes().all(|byte| byte.is_ascii_digit()) => {
                        format!("1{count:0>0$}", digits - 1)
                    }
                    _ => format!("redacted-{count}"),
                }
            });
            if is_long(secret) {
                encodings::forms(secret, &stand_in)
                    .into_iter()
                    .for_each(|(form, stand_in)| _ = anywhere.entry(form).or_insert(stand_in));
                let encoded = STANDARD_NO_PAD.encode(&stand_in);
                traces.extend(encodings::base64_traces(secret).map(|trace| (trace, encoded.clone())));
            } else {
                quoted.extend(encodings::forms(
                    &Json::from(secret.as_str()).to_string(),
                    &Json::from(stand_in.as_str()).to_string(),
                ));
                quoted.insert(hcl::string(secret), hcl::string(&stand_in));
                quoted
                    .insert(format!("\"{}\"", STANDARD.encode(secret)), format!("\"{}\"", STANDARD.encode(&stand_in)));
            }
            stand_ins.insert(secret.clone(), stand_in);
        }
        traces.append(&mut anywhere);
        Self { stand_ins, anywhere: Replacer::new(traces), quoted: Replacer::new(quoted) }
    }

    /// For a report, a log or a template.
    pub fn text(&self, text: &str) -> String {
        self.quoted.replace(&self.inside(text))
    }

    /// For a whole string value.
    pub fn value(&self, value: &str) -> String {
        let encoded = || {
            let decoded = String::from_utf8(STANDARD.decode(value).ok()?).ok()?;
            self.stand_in(&decoded).map(|stand_in| STANDARD.encode(stand_in))
        };
        self.stand_in(value)
            .map(str::to_owned)
            .or_else(encoded)
            .unwrap_or_else(|| self.text(&format!("{value}{END}")).trim_end_matches(END).to_owned())
    }

    pub fn json(&self, json: &Json) -> Json {
        match json {
            Json::String(text) => self.value(text).into(),
            Json::Number(number) => self.inside(&number.to_string()).parse().unwrap_or_default(),
            Json::Array(items) => items.iter().map(|item| self.json(item)).collect(),
            Json::Object(fields) => fields.iter().map(|(key, value)| (self.inside(key), self.json(value))).collect(),
            other => other.clone(),
        }
    }

    pub(super) fn stand_in(&self, secret: &str) -> Option<&str> {
        self.stand_ins.get(secret).map(String::as_str)
    }

    /// Replaces the long secrets alone.
    pub fn inside(&self, text: &str) -> String {
        static BASE64: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("[A-Za-z0-9+/]{12,}={0,2}").expect("the pattern is valid"));
        if self.stand_ins.is_empty() {
            return text.to_owned();
        }
        // Decoded and encoded again, so that the text around a secret stays readable.
        let text = BASE64.replace_all(text, |found: &Captures<'_>| {
            let decoded = STANDARD.decode(&found[0]).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            let scrubbed =
                decoded.and_then(|decoded| Some(self.text(&decoded)).filter(|scrubbed| *scrubbed != decoded));
            scrubbed.map_or(found[0].to_owned(), |scrubbed| STANDARD.encode(scrubbed))
        });
        let text = self.anywhere.replace(&text);
        text.split_inclusive('…').map(|piece| self.cut_short(piece)).collect()
    }

    /// Reports abridge long values, which leaves the start of a secret in front of an ellipsis.
    fn cut_short(&self, piece: &str) -> String {
        const SHORTEST: usize = 4;
        const LONGEST: usize = 400;
        let Some(kept) = piece.strip_suffix('…') else { return piece.to_owned() };
        let starts = kept
            .char_indices()
            .map(|(start, _)| start)
            .filter(|start| (SHORTEST..=LONGEST).contains(&(kept.len() - start)));
        let found = starts.into_iter().find_map(|start| {
            let (form, stand_in) = self.anywhere.forms.range(kept[start..].to_owned()..).next()?;
            form.starts_with(&kept[start..]).then(|| format!("{}{stand_in}…", &kept[..start]))
        });
        found.unwrap_or_else(|| piece.to_owned())
    }
}

/// A JSON document or several lines keep their shape, so that a config that builds them still gives the stand-in.
fn from_pieces(secret: &str, stand_ins: &BTreeMap<String, String>) -> Option<String> {
    let composed = match serde_json::from_str(secret) {
        Ok(_) if is_large_document(secret) => return None,
        Ok(document @ (Json::Object(_) | Json::Array(_))) => {
            let replaced = with_stand_ins(&document, stand_ins);
            (replaced != document).then(|| replaced.to_string())?
        }
        _ => {
            let line = |line: &str| {
                stand_ins.get(line.trim()).map_or(line.to_owned(), |stand_in| line.replacen(line.trim(), stand_in, 1))
            };
            secret.split_inclusive('\n').map(line).collect()
        }
    };
    (composed != secret).then_some(composed)
}

fn with_stand_ins(json: &Json, stand_ins: &BTreeMap<String, String>) -> Json {
    match json {
        Json::String(text) => stand_ins.get(text).unwrap_or(text).as_str().into(),
        Json::Number(number) => {
            stand_ins.get(&number.to_string()).map_or(json.clone(), |digits| digits.parse().unwrap_or_default())
        }
        Json::Array(items) => items.iter().map(|item| with_stand_ins(item, stand_ins)).collect(),
        Json::Object(fields) => {
            fields.iter().map(|(key, value)| (key.clone(), with_stand_ins(value, stand_ins))).collect()
        }
        other => other.clone(),
    }
}
