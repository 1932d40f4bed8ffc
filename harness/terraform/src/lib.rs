//! Drives the Terraform CLI in a private copy of a config. Internal to the `tfrepro` crate, with
//! no stability promise.

mod frozen;
mod import;
mod log;
mod messages;
mod process;
mod relay;
mod step;
mod teardown;
mod workspace;

pub use self::process::{format, version_of};
pub use self::teardown::managed_resources;
pub use self::workspace::{LAST_VARIABLES, Provider, Setting, Workspace, platform};
