fn main() -> std::process::ExitCode {
    tfrepro::cli_main()
}
