#![no_main]

use tfrepro_core::hcl;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(value) = hcl::expression(text).and_then(|(source, tree)| hcl::constant(&source, &tree)) {
        let _ = (value.abridged(60), hcl::literal(&value));
    }
});
