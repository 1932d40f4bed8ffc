use anyhow::Result;

use super::Exit;
use crate::doctor::{self, State};
use crate::options::account;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Example: tfrepro doctor --account 111122223333")]
pub struct Args {
    /// Also ask AWS whether your credentials are those of this account
    #[arg(long, value_name = "ID", value_parser = account)]
    account: Option<String>,
}

#[tokio::main]
pub async fn run(args: &Args) -> Result<Exit> {
    let findings = Box::pin(doctor::examine(args.account.as_deref())).await;
    report::to_stdout(&report::doctor(&findings));
    Ok(if findings.iter().any(|finding| finding.state == State::Broken) {
        Exit::Inconclusive
    } else {
        Exit::AsExpected
    })
}
