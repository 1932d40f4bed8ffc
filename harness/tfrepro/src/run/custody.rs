//! A session's charge of what it makes on a cloud that outlives it.

use anyhow::Result;
use tfrepro_cloud::{CloudChoice, Tenancy};
use tfrepro_core::config::Config;
use tfrepro_terraform::{Provider, Workspace};

use super::pending::{Ledger, Pending, Program, Stack};
use super::tools::Tools;

pub struct Custody {
    pub pending: Pending,
    /// The latest config that Terraform could plan. An edit since may have made it invalid.
    pub last_sound: Option<Config>,
    /// Whether a step has been cut short, after which Terraform may not know of all that it made.
    was_cut_short: bool,
    is_aws: bool,
}

impl Custody {
    pub fn open(cloud: &CloudChoice, tenancy: &Tenancy, tools: &Tools, env: &[(String, String)]) -> Result<Self> {
        let ledger = Ledger {
            cloud: cloud.clone(),
            account: tenancy.account.clone(),
            cli: tools.cli,
            terraform: tools.terraform.program(),
            env: env.to_vec(),
            stacks: Vec::new(),
            calls: Vec::new(),
            imported: Vec::new(),
            is_mid_step: false,
        };
        Ok(Self { pending: Pending::create(ledger)?, last_sound: None, was_cut_short: false, is_aws: tenancy.is_aws() })
    }

    /// The first stack that is noted is the first to be destroyed.
    pub fn note_stack(&mut self, name: &str, workspace: &Workspace) -> Result<()> {
        let program = |provider: &Provider| Program {
            version: provider.version.clone(),
            path: provider.memo_store.is_none().then(|| provider.binary.clone()),
        };
        let providers =
            workspace.providers().iter().map(|provider| (provider.source.qualified(), program(provider))).collect();
        let stack = Stack { name: name.to_owned(), root: workspace.relative_root().to_owned(), providers };
        self.pending.save(|ledger| match ledger.stacks.iter_mut().find(|earlier| earlier.name == name) {
            Some(earlier) => *earlier = stack,
            None => ledger.stacks.push(stack),
        })
    }

    /// In a real account, what is imported may be anything of the user's.
    pub fn note_imports(&mut self, addresses: impl IntoIterator<Item = String>) -> Result<()> {
        let addresses = Vec::from_iter(
            addresses.into_iter().filter(|address| self.is_aws && !self.pending.ledger.imported.contains(address)),
        );
        self.pending.save(|ledger| ledger.imported.extend(addresses))
    }

    pub fn begin_step(&mut self) -> Result<()> {
        self.pending.save(|ledger| ledger.is_mid_step = true)
    }

    pub fn end_step(&mut self, is_cut_short: bool) -> Result<()> {
        self.was_cut_short |= is_cut_short;
        self.pending.save(|ledger| ledger.is_mid_step = self.was_cut_short)
    }
}
