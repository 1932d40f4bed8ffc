//! A user's own lines, with marks under the parts that matter.

use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use tfrepro_core::expr::Trace;
use tfrepro_core::scenario::CheckReport;
use tfrepro_core::source::{Mistake, Source};
use tfrepro_core::verdict::CheckResult;

const VALUE_WIDTH: usize = 120;
const LINE_WIDTH: usize = 240;

pub fn mistake(mistake: &Mistake) -> String {
    let marked =
        mistake.at.iter().map(|at| snippet(&at.source).annotation(AnnotationKind::Primary.span(at.span.clone())));
    let help = mistake.help.iter().map(|help| Level::HELP.message(help));
    render(Level::ERROR.primary_title(&mistake.message).elements(marked).elements(help), LINE_WIDTH)
}

/// A check that did not hold, with the values that its expressions had.
pub fn check(report: &CheckReport, step: &str, keeps_lines_whole: bool) -> String {
    let level = match report.result {
        CheckResult::Reproduced => Level::WARNING.with_name("symptom"),
        _ => Level::ERROR.with_name("inconclusive"),
    };
    let conditions = std::iter::once(("that", &report.check.that, &report.that));
    let conditions = conditions
        .chain(report.check.symptom.iter().zip(&report.symptom).map(|(expr, trace)| ("symptom", expr, trace)));
    let (mut marks, mut truths, mut helps) = (Vec::new(), Vec::new(), Vec::new());
    for (name, expr, trace) in conditions {
        let own = trace_marks(trace);
        marks.extend(own.is_empty().then(|| AnnotationKind::Primary.span(expr.at.span.clone())).into_iter().chain(own));
        truths.push(
            trace.truth().map_or(format!("`{name}` cannot be evaluated"), |truth| format!("`{name}` is {truth}")),
        );
        helps.extend(trace.result.as_ref().err().and_then(|mistake| mistake.help.clone()));
    }
    helps.dedup();
    let title = match (&report.message, report.result) {
        (Some(message), _) => format!("{step}: {message}"),
        (None, CheckResult::Reproduced) => step.to_owned(),
        (None, result) => format!("{step}: {}", result.describe()),
    };
    let group = level.primary_title(title).element(snippet(&report.check.keyword.source).annotations(marks));
    render(
        group
            .element(Level::NOTE.message(truths.join(", and ")))
            .elements(helps.into_iter().map(|help| Level::HELP.message(help))),
        if keeps_lines_whole { usize::MAX / 4 } else { LINE_WIDTH },
    )
}

fn trace_marks(trace: &Trace) -> Vec<Annotation<'_>> {
    let values = trace
        .parts
        .iter()
        .map(|part| AnnotationKind::Primary.span(part.at.span.clone()).label(part.value.abridged(VALUE_WIDTH)));
    let failure = trace.result.as_ref().err().and_then(|mistake| {
        Some(AnnotationKind::Primary.span(mistake.at.as_ref()?.span.clone()).label(&mistake.message))
    });
    values.chain(failure).collect()
}

fn snippet(source: &Source) -> Snippet<'_, Annotation<'_>> {
    let here = std::env::current_dir().unwrap_or_default();
    let path: &Path = source.path.strip_prefix(here).unwrap_or(&source.path);
    Snippet::source(&source.text).path(path.display().to_string())
}

fn render(group: Group<'_>, width: usize) -> String {
    format!("{}\n", Renderer::styled().term_width(width).render(&[group]))
}
