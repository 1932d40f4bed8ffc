fn main() -> std::process::ExitCode {
    tfrepro::test_main("scenarios")
}
