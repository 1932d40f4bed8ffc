from support import Client, proves, refused

ecs = Client("ecs")
CONTAINER = {"name": "web", "image": "nginx", "memory": 128}


def register(**settings):
    usual = {"family": "web", "containerDefinitions": [CONTAINER]}
    return ecs.RegisterTaskDefinition(**usual | settings)["taskDefinition"]


def create_service(**settings):
    ecs.CreateCluster()
    register()
    ecs.CreateService(serviceName="web", taskDefinition="web", desiredCount=2, **settings)


def service():
    return ecs.DescribeServices(services=["web"])["services"][0]


@proves("ecs-service-deployment")
def test_a_deployment_completes():
    create_service(serviceConnectConfiguration={"enabled": True, "namespace": "shop"})
    [deployment] = service()["deployments"]
    assert (deployment["runningCount"], deployment["serviceConnectConfiguration"]["namespace"]) == (2, "shop")
    [brief] = ecs.ListServiceDeployments(service="web")["serviceDeployments"]
    described = ecs.DescribeServiceDeployments(serviceDeploymentArns=[brief["serviceDeploymentArn"]])
    assert described["serviceDeployments"][0]["status"] == "SUCCESSFUL"


@proves("ecs-service-defaults", "ecs-service-settings")
def test_a_service_keeps_what_an_update_leaves_out():
    strategy = [{"capacityProvider": "FARGATE", "weight": 1}]
    create_service(capacityProviderStrategy=strategy, deploymentConfiguration={"maximumPercent": 150})
    ecs.UpdateService(service="web", deploymentConfiguration={"minimumHealthyPercent": 50})
    assert "launchType" not in service()
    assert service()["platformVersion"] == "LATEST"
    assert service()["deploymentConfiguration"]["maximumPercent"] == 150


@proves("ecs-service-references")
def test_a_task_definition_is_named_by_arn():
    create_service()
    arn = register()["taskDefinitionArn"]
    ecs.UpdateService(service="web", taskDefinition="web:2")
    assert service()["taskDefinition"] == arn


@proves("ecs-container-defaults")
def test_containers_have_defaults():
    container = CONTAINER | {"portMappings": [{"containerPort": 80}]}
    definition = register(containerDefinitions=[container], networkMode="awsvpc", cpu="0.5 vCPU")
    [mapping] = definition["containerDefinitions"][0]["portMappings"]
    assert mapping == {"containerPort": 80, "hostPort": 80, "protocol": "tcp"}
    assert definition["cpu"] == "512"


@proves("ecs-task-definition-settings")
def test_a_soft_limit_is_enough():
    container = {"name": "web", "image": "nginx", "memoryReservation": 64}
    assert register(containerDefinitions=[container], requiresCompatibilities=["EC2"])["requiresCompatibilities"]


@proves("ecs-latest-active-revision")
def test_a_family_means_its_latest_active_revision():
    register()
    ecs.DeregisterTaskDefinition(taskDefinition=register()["taskDefinitionArn"])
    assert ecs.DescribeTaskDefinition(taskDefinition="web")["taskDefinition"]["revision"] == 1


@proves("ecs-capacity-provider-settings")
def test_a_provider_may_have_managed_instances():
    template = {"ec2InstanceProfileArn": "profile", "networkConfiguration": {"subnets": ["subnet-1"]}}
    managed = {"infrastructureRoleArn": "role", "instanceLaunchTemplate": template}
    ecs.CreateCapacityProvider(name="p", cluster="c", managedInstancesProvider=managed)
    [provider] = ecs.DescribeCapacityProviders(capacityProviders=["p"])["capacityProviders"]
    assert provider["managedInstancesProvider"] == managed
    assert "autoScalingGroupProvider" not in provider


@proves("ecs-missing-capacity-provider")
def test_a_missing_provider_is_refused():
    with refused("ClientException"):
        ecs.DeleteCapacityProvider(capacityProvider="p")


@proves("ecs-cluster-settings")
def test_settings_are_updated():
    ecs.CreateCluster()
    settings = [{"name": "containerInsights", "value": "enabled"}]
    assert ecs.UpdateClusterSettings(cluster="default", settings=settings)["cluster"]["settings"] == settings


@proves("ecs-account-setting-default")
def test_a_default_is_in_effect():
    ecs.PutAccountSettingDefault(name="defaultLogDriverMode", value="blocking")
    [setting] = ecs.ListAccountSettings(name="defaultLogDriverMode", effectiveSettings=True)["settings"]
    assert setting["value"] == "blocking"


@proves("ecs-express-service")
def test_an_express_service_ends_inactive():
    created = ecs.CreateExpressGatewayService(infrastructureRoleArn="role", primaryContainer={"image": "nginx"})
    arn = created["service"]["serviceArn"]
    updated = ecs.UpdateExpressGatewayService(serviceArn=arn, cpu="512")["service"]["targetConfiguration"]
    assert (updated["cpu"], updated["primaryContainer"]["containerPort"]) == ("512", 80)
    ecs.DeleteExpressGatewayService(serviceArn=arn)
    assert ecs.DescribeExpressGatewayService(serviceArn=arn)["service"]["status"]["statusCode"] == "INACTIVE"
