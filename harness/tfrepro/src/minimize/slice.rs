//! Cuts that need no run: all that some resources do not refer to, or some resources with all that refers to them.

use std::collections::BTreeSet;
use std::path::Path;

use tfrepro_core::config::outline::Part;
use tfrepro_core::schema::Schema;
use tfrepro_core::source::Mistake;

use super::graph::{Graph, Removed};
use crate::package::Files;

/// Only the blocks at `addresses`, and what they need. `root` is the root module's folder.
pub fn only(files: &Files, root: &Path, addresses: &[String]) -> Result<Files, Mistake> {
    let graph = Graph::new(files, root, &Schema::default())?;
    let mut wanted = graph.places_of(|part| matches!(part.keys()[..], ["provider" | "terraform", ..]));
    for address in addresses {
        wanted.extend(graph.along(root, address));
    }
    let needed = graph.with_needs(BTreeSet::from_iter(wanted));
    let mut unneeded = graph.places_of(|part| part.declares().is_some());
    unneeded.retain(|place| !needed.contains(place));
    graph.render(&graph.with_dependents(&Removed::new(), &unneeded))
}

/// Also without provisioners, and `import` and `check` blocks.
pub fn without(files: &Files, root: &Path, addresses: &[String]) -> Result<Files, Mistake> {
    let graph = Graph::new(files, root, &Schema::default())?;
    let mut unwanted = graph.places_of(looks_outside);
    for address in addresses {
        unwanted.extend(graph.along(root, address).pop());
    }
    graph.render(&graph.with_dependents(&Removed::new(), &unwanted))
}

fn looks_outside(part: &Part) -> bool {
    matches!(
        part.keys()[..],
        ["import"] | ["check", ..] | ["resource", _, _, "provisioner", ..] | ["removed", "provisioner", ..]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left for `random_pet.p`, which has `argument`, of a config whose module call has `repetition`.
    fn left_for(repetition: &str, argument: &str) -> String {
        let root = format!(
            "module \"m\" {{\nsource = \"./m\"\n{repetition}\n}}\nlocals {{ words = [] }}\n\
             resource \"random_pet\" \"p\" {{ {argument} }}\n"
        );
        let outer = "module \"n\" { source = \"./n\" }\noutput \"one\" { value = 1 }\noutput \"two\" { value = 2 }\n";
        let inner = "resource \"random_id\" \"inner\" {}\n";
        let texts = [("c/main.tf", root.as_str()), ("c/m/main.tf", outer), ("c/m/n/main.tf", inner)];
        let files = Files(texts.into_iter().map(|(path, text)| (path.into(), text.into())).collect());
        let left = only(&files, Path::new("c"), &["random_pet.p".to_owned()]).unwrap();
        left.sources().map(|source| source.text.clone()).collect()
    }

    #[test]
    fn a_named_output_is_kept_alone() {
        for (repetition, value) in
            [("", "module.m.one"), ("count = 1", "module.m[0].one"), ("for_each = {}", "module.m[\"two\"].one")]
        {
            let left = left_for(repetition, &format!("prefix = {value}"));
            assert!(left.contains("output \"one\"") && !left.contains("output \"two\""), "{left}");
        }
    }

    #[test]
    fn a_module_that_is_read_or_awaited_whole_is_kept_whole() {
        for (repetition, argument) in [
            ("", "depends_on = [module.m]"),
            ("count = 1", "prefix = one(module.m[*].one)"),
            ("for_each = {}", "prefix = module.m[each.key].one"),
            ("for_each = {}", "keepers = module.m[\"a\"]"),
        ] {
            let left = left_for(repetition, argument);
            assert!(left.contains("output \"one\"") && left.contains("inner"), "{left}");
        }
    }

    #[test]
    fn what_a_template_loops_over_is_kept() {
        assert!(left_for("", "prefix = \"%{ for word in local.words }a%{ endfor }\"").contains("words = []"));
        assert!(!left_for("", "").contains("words = []"));
    }
}
