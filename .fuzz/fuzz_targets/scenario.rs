#![no_main]

use tfrepro_core::scenario::Scenario;
use tfrepro_core::source::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for mistake in Scenario::parse(&Source::new("s.hcl", text)).err().into_iter().flatten() {
        // Reports print the place.
        let _ = (mistake.to_string(), mistake.at.as_ref().map(|at| at.text().len()));
    }
});
