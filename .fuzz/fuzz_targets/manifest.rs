#![no_main]

use tfrepro_core::manifest::Manifest;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(manifest) = Manifest::parse("b.zip".as_ref(), Some(text.as_bytes())) {
        manifest.counterpart(None, None);
    }
});
