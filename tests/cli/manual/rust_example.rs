use tfrepro::{Action, Mutation, Run, Verdict};

#[tokio::test]
async fn the_hook_edit_is_lost() -> Result<(), Box<dyn std::error::Error>> {
    let mut run = Run::open("terraform/aws/asg-lifecycle-hook", "aws", "5.24.0").await?;
    run.apply().await?;
    run.mutate(Mutation::new().var("heartbeat", 40)).await?;

    let action = run.apply().await?.change("aws_autoscaling_group.web")?.action;
    run.expect("the edit replaces the group", action == Action::Replace, action == Action::Update);

    run.finish().await.assert(Verdict::Reproduced);
    Ok(())
}
