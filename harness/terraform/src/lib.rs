//! Drives the Terraform CLI in a private copy of a config. Internal to the `tfrepro` crate, with
//! no stability promise.

mod frozen;
mod import;
mod inventory;
mod log;
mod messages;
mod process;
mod relay;
mod step;
mod teardown;
mod workspace;

pub use self::inventory::{Resource, managed_resources};
pub use self::process::{format, version_of};
pub use self::workspace::{LAST_VARIABLES, Provider, Setting, Workspace, platform};
