#![no_main]

use tfrepro_core::intake::Report;
use tfrepro_core::source::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(Source::new("main.tf", Report::read(text).config).parse_hcl().is_ok());
});
