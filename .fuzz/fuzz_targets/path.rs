#![no_main]

use tfrepro_core::path::AttributePath;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(path) = text.parse::<AttributePath>() {
        assert_eq!(path.to_string().parse().ok(), Some(path));
    }
});
