//! Scenarios written in Rust.

mod support;

use serde_json::json;
use serial_test::{parallel, serial};
use tfrepro::{Action, Error, Mutation, Report, Run, Verdict};

use self::support::clouds::StandIn;
use self::support::{PARAMETER, Project, Ran, processes};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

async fn lifecycle_hook(version: &str) -> Result<Report> {
    let mut run = Run::open("terraform/aws/asg-lifecycle-hook", "aws", version).await?;
    run.apply().await?;
    run.mutate(Mutation::new().var("heartbeat", 40)).await?;

    let action = run.apply().await?.change("aws_autoscaling_group.web")?.action;
    run.expect("the edit replaces the group", action == Action::Replace, action == Action::Update);

    let group = run.state("aws_autoscaling_group.web").await?;
    let request = run
        .autoscaling()
        .describe_lifecycle_hooks()
        .set_auto_scaling_group_name(group["name"].as_str().map(Into::into));
    let timeout = request.send().await?.lifecycle_hooks()[0].heartbeat_timeout();
    run.expect("the live hook has the new timeout", timeout == Some(40), timeout == Some(30));
    Ok(run.finish().await)
}

#[tokio::test]
#[parallel]
async fn lifecycle_hook_edit_is_lost_until_5_25() -> Result {
    lifecycle_hook("5.24.0").await?.assert(Verdict::Reproduced);
    lifecycle_hook("5.25.0").await?.assert(Verdict::Correct);
    Ok(())
}

/// The same edits serve both providers, whose configs have the same variables.
async fn game_server_group(config: &str, provider: &str, version: &str) -> Result<Report> {
    let mut run = Run::open(config, provider, version).await?;
    let (gamelift, autoscaling) = (run.gamelift(), run.autoscaling());
    let live_group = async || -> Result<_> {
        Ok(autoscaling.describe_auto_scaling_groups().send().await?.auto_scaling_groups()[0].clone())
    };
    run.apply().await?;

    run.mutate(Mutation::new().var("instance_types", json!(["c5.large", "r5.large"]))).await?;
    run.apply().await?;
    let described = gamelift.describe_game_server_group().game_server_group_name("arena").send().await?;
    let (described, group) = (described.game_server_group().unwrap(), live_group().await?);
    let overrides = group.mixed_instances_policy().and_then(|policy| policy.launch_template()).unwrap().overrides();
    run.require("GameLift names the live group", described.auto_scaling_group_arn() == group.auto_scaling_group_arn());
    run.require(
        "instance definitions reach it",
        overrides.iter().any(|entry| entry.instance_type() == Some("r5.large")),
    );

    run.mutate(Mutation::new().var("scaling", json!({ "min": 1, "max": 8, "target": 50 }))).await?;
    run.apply().await?;
    let settled = run.plan().await?.plan()?.empty;
    run.require("Terraform believes that the edit is done", settled);
    let group = live_group().await?;
    let policies = autoscaling.describe_policies().send().await?;
    let target =
        policies.scaling_policies()[0].target_tracking_configuration().and_then(|tracking| tracking.target_value());
    let live = (group.min_size(), group.max_size(), target);
    run.expect(
        "sizes and target reach the group",
        live == (Some(1), Some(8), Some(50.0)),
        live == (Some(0), Some(4), Some(70.0)),
    );

    run.destroy().await?;
    let left = gamelift.list_game_server_groups().send().await?.game_server_groups().len();
    run.require("the destroy removes the group", left == 0);
    Ok(run.finish().await)
}

#[tokio::test]
#[parallel]
#[ignore = "needs awscc 1.0.0, from Terraform's registry or `tfrepro cache add`"]
async fn awscc_loses_game_server_group_sizes() -> Result {
    let report = game_server_group("terraform/awscc/game-server-group-sizes", "awscc", "1.0.0").await?;
    report.assert(Verdict::Reproduced);
    assert!(report.modelled().contains(&"game-server-group-ignores-sizes"), "{report}");
    Ok(())
}

#[tokio::test]
#[parallel]
async fn aws_keeps_game_server_group_sizes() -> Result {
    let report = game_server_group("terraform/aws/game-server-group", "aws", "5.25.0").await?;
    report.assert(Verdict::Correct);
    assert!(report.to_string().contains("modelled: game-server-group-auto-scaling"), "{report}");
    Ok(())
}

async fn open(project: &Project) -> std::result::Result<Run, Error> {
    Run::open(project.path(), "aws", "3.5.0").await
}

#[tokio::test]
#[parallel]
#[cfg_attr(all(target_os = "macos", target_arch = "aarch64"), ignore = "aws 3.5.0 has no build for Apple silicon")]
async fn the_rules_of_a_verdict_hold_in_rust() -> Result {
    let project = Project::new(PARAMETER);
    let is_inconclusive = |report: Report, cause: &str| {
        report.assert(Verdict::Inconclusive);
        assert!(report.cause().unwrap().contains(cause), "{report}");
    };
    is_inconclusive(open(&project).await?.finish().await, "no `expect`");

    let mut run = open(&project).await?;
    let step = run.plan().await?;
    let change = step.change("aws_ssm_parameter.p")?;
    assert_eq!(change.after("name")?, "/demo/p");
    assert!(change.after("arn").unwrap_err().to_string().contains("known only after apply"));
    assert!(step.calls.iter().any(|call| call.operation == "GetCallerIdentity" && call.input == Some(json!({}))));
    run.expect("tells nothing apart", true, true);
    assert!(run.plan().await.is_err());
    is_inconclusive(run.finish().await, "both true");

    let mut run = open(&project).await?;
    run.mutate(Mutation::new().set("aws_ssm_parameter.p.type", "Text")).await?;
    assert!(!run.apply().await?.ok);
    run.expect("overlooks the failure", true, false);
    is_inconclusive(run.finish().await, "expected type to be one of");

    let mut run = open(&project).await?;
    run.mutate(Mutation::new().var("valeu", 1)).await.unwrap_err();
    run.expect("overlooks the error", true, false);
    is_inconclusive(run.finish().await, "did you mean `value`?");

    let mut run = open(&project).await?;
    let failed = run.gamelift().list_aliases().send().await.is_err();
    run.expect("blames the provider for a gap", !failed, failed);
    is_inconclusive(run.finish().await, "gamelift ListAliases is not modelled");

    let mut run = open(&project).await?;
    run.quirk("null-queue-arn").await?;
    run.expect("shows without the quirk's help", false, true);
    is_inconclusive(run.finish().await, "never had an effect");

    let mut run = open(&project).await?;
    run.expect("shows before the quirk", false, true);
    run.quirk("null-queue-arn").await?;
    run.finish().await.assert(Verdict::Reproduced);

    let mut run = open(&project).await?;
    run.mutate(Mutation::new().set("aws_ssm_parameter.p.type", "Text")).await?;
    let refused = !run.plan().await?.ok;
    run.expect_failure();
    run.expect("a wrong type is refused", refused, !refused);
    run.finish().await.assert(Verdict::Correct);
    Ok(())
}

/// Serial, because it counts the forks of the sidecar that this process shares.
#[tokio::test]
#[serial]
#[cfg_attr(all(target_os = "macos", target_arch = "aarch64"), ignore = "aws 3.5.0 has no build for Apple silicon")]
async fn a_panic_leaves_no_files_and_no_emulator() -> Result {
    let forks = || {
        let all = processes::living();
        let sidecar = all
            .iter()
            .find(|process| process.parent == std::process::id().cast_signed() && process.command.contains("main.py"));
        all.iter().filter(|process| process.parent == sidecar.unwrap().id).count()
    };
    let config = "resource \"aws_ssm_parameter\" \"p\" {\n  name = \"p\"\n  type = \"String\"\n  value = path.cwd\n}\n";
    let project = Project::new(config);
    let mut run = open(&project).await?;
    let copy = run.plan().await?.change("aws_ssm_parameter.p")?.after("value")?;
    let copy = std::path::Path::new(copy.as_str().unwrap());
    assert!(copy.exists() && forks() >= 1);

    let test = tokio::spawn(async move {
        let _run = run;
        panic!("a test's own assertion fails");
    });
    assert!(test.await.unwrap_err().is_panic());
    assert!(!copy.exists());
    tokio::task::spawn_blocking(move || processes::wait_until("the emulator ends", || forks() == 0)).await?;
    Ok(())
}

/// The test starts itself again, because a run takes its cloud from the process's environment.
#[tokio::test]
#[parallel]
#[cfg_attr(all(target_os = "macos", target_arch = "aarch64"), ignore = "aws 3.5.0 has no build for Apple silicon")]
async fn a_test_that_leaves_resources_behind_does_not_pass() -> Result {
    const NAME: &str = "a_test_that_leaves_resources_behind_does_not_pass";
    if let Ok(manner) = std::env::var(NAME) {
        let mut run = Run::open(".", "aws", "3.5.0").await?;
        let is_applied = run.apply().await?.ok;
        run.expect("the topic is made", is_applied, false);
        let report = run.finish().await;
        match manner.as_str() {
            "assert" => report.assert(Verdict::Correct),
            "compare" => assert_eq!(report.verdict(), Verdict::Correct),
            _ => assert!(report.undestroyed()[0].contains("aws_sns_topic.t")),
        }
        return Ok(());
    }

    let cloud = StandIn::start();
    cloud.files.write("deny", "DeleteTopic");
    let project = Project::new("resource \"aws_sns_topic\" \"t\" {}");
    let again = |manner: &str| {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", NAME]).current_dir(project.path()).env(NAME, manner);
        command.env("TFREPRO_TEST_ARGS", format!("--cloud {}", cloud.url())).env("TFREPRO_STATE_DIR", cloud.state());
        Ran::of(&mut command)
    };
    again("assert").exits(101).says("as expected, but not cleaned up");
    again("compare").exits(101).says("the run did not destroy aws_sns_topic.t");
    again("acknowledge").exits(0);
    assert_eq!(cloud.pending(), 3);
    Ok(())
}
