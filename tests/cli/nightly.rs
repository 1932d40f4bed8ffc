//! `nightly`: baselines, shards and its four files.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Options, Parser, Tag};
use rustix::process::Signal;
use serde_json::Value as Json;

use crate::support::browser::Browser;
use crate::support::processes::{FOREVER, Process, spawn, wait_until};
use crate::support::shelf::Build::{Bad, Good, Unusable};
use crate::support::shelf::{BCRYPT_STEPS, LONG_PASSWORD, Shelf};
use crate::support::{Project, Ran, SmallCache, data_that_runs};

const HOSTILE: &str = "<img src=x onerror=alert(1)> | ``` ]]> & **b** [l](http://x) @all";

/// Results go outside the project, whose folder is the config.
struct Nights {
    shelf: Shelf,
    out: Project,
}

impl Nights {
    fn new() -> Self {
        let shelf = Shelf::new(&[("1.0.0", Bad), ("1.1.0", Good), ("1.2.0", Good)]);
        shelf.scenario("a", "affected = \"< 1.1.0\"\nversions = [\"1.0.0\", \"1.1.0\"]");
        Self { shelf, out: Project::new("") }
    }

    /// `@NAME` in `more` is the folder of an earlier night.
    fn run(&self, name: &str, more: &[&str]) -> Ran {
        let folder = |name: &str| self.out.path().join(name).display().to_string();
        let more = more.iter().map(|word| word.strip_prefix('@').map_or(word.to_string(), folder));
        let mut command = self.shelf.command(&["nightly", ".", "--json", "--out", &folder(name)]);
        Ran::of(command.args(more))
    }

    /// A night with a regression in a scenario whose title and error are hostile.
    fn hostile(&self) {
        self.run("before", &[]).exits(0);
        let failing = format!(
            "resource \"terraform_data\" \"d\" {{\nlifecycle {{\npostcondition {{\ncondition = self.id == \"\"\nerror_message = \"exceeds 72 bytes {HOSTILE}\"\n}}\n}}\n}}\n"
        );
        self.shelf.project.write("z/main.tf", format!("{LONG_PASSWORD}{failing}"));
        let top = format!(
            "title = \"{HOSTILE}\"\nissue = \"javascript:alert(1)\"\nprovider \"random\" {{ affected = [] }}\n"
        );
        self.shelf.project.write("z/z.hcl", top + BCRYPT_STEPS);
        self.run("after", &["--baseline", "@before", "--releases", "pinned"]).exits(1);
    }
}

fn cells(ran: &Ran, fields: &[&str]) -> Vec<String> {
    let word = |value: &Json| value.as_str().map_or(value.to_string(), str::to_owned);
    ran.results().iter().map(|cell| Vec::from_iter(fields.iter().map(|field| word(&cell[field]))).join(" ")).collect()
}

#[test]
fn releases_are_chosen_and_one_broken_run_stops_no_other() {
    let nights = Nights::new();
    assert_eq!(cells(nights.run("n", &["--releases", "last:1"]).exits(0), &["version"]), ["1.2.0"]);
    assert_eq!(
        cells(nights.run("n", &["--releases", "> 1.0.0, < 1.2.0,1.0.0"]).exits(0), &["version"]),
        ["1.0.0", "1.1.0"]
    );
    nights.run("n", &["--releases", "> 7"]).exits(2).says("fits `> 7`");

    nights.shelf.add("1.3.0", Unusable);
    let ran = nights.run("n", &["--releases", "pinned,last:1"]);
    assert_eq!(
        cells(ran.exits(3), &["version", "verdict"]),
        ["1.0.0 reproduced", "1.1.0 correct", "1.3.0 inconclusive"]
    );
    nights.shelf.project.write("0-broken.hcl", "aply {}\n");
    assert_eq!(nights.run("n", &["--releases", "pinned"]).exits(2).says("0-broken.hcl").results().len(), 2);
}

#[test]
fn when_no_scenario_loads_the_json_says_why_and_the_last_results_stay() {
    let project = Project::new("");
    project.write("s.hcl", "aply {}\n").write("nightly/results.json", "last night");
    let ran = Ran::of(&mut project.command(&["nightly", "s.hcl", "--json"]));
    assert!(ran.exits(2).results().is_empty());
    assert_eq!(ran.json()["mistakes"][0]["line"], 1);
    assert_eq!(project.read("nightly/results.json"), "last night");
}

#[test]
fn only_a_change_for_the_worse_fails() {
    let nights = Nights::new();
    let against = |baseline: &str, name: &str, code: i32| {
        let ran = nights.run(name, &["--releases", "pinned,last:1", "--baseline", baseline]);
        cells(ran.exits(code), &["version", "change"])
    };
    nights.run("first", &["--releases", "last:1"]).exits(0);
    assert_eq!(against("@first/results.json", "wider", 0), ["1.0.0 foreseen", "1.1.0 null", "1.2.0 null"]);

    nights.shelf.add("1.3.0", Bad);
    assert_eq!(against("@wider", "regressed", 1), ["1.0.0 null", "1.1.0 null", "1.3.0 regression"]);
    assert_eq!(against("@regressed", "still", 0), ["1.0.0 null", "1.1.0 null", "1.3.0 null"]);
    assert!(nights.out.read("still/junit.xml").contains("failures=\"0\""));

    nights.shelf.add("1.3.0", Good);
    nights.shelf.add("1.1.0", Unusable);
    assert_eq!(against("@still", "broken", 3), ["1.0.0 null", "1.1.0 inconclusive", "1.3.0 recovered"]);
    nights.shelf.add("1.0.0", Good);
    assert_eq!(against("@broken", "fixed", 1), ["1.0.0 fixed", "1.1.0 null", "1.3.0 null"]);
}

#[test]
fn a_regression_fails_once_and_keeps_its_date_through_shards_and_nights_without_a_verdict() {
    let nights = Nights::new();
    nights.run("good", &["--releases", "last:1"]).exits(0);
    nights.shelf.add("1.2.0", Bad);
    let first = nights.run("first", &["--releases", "last:1", "--baseline", "@good"]).exits(1).json();
    let started = first["started"].as_str().unwrap();
    assert_eq!(first["regressions"][0]["since"], started);
    nights.out.write("first/results.json", first.to_string().replace(started, "2020-02-03T02:17:00Z"));
    let assert_open = |night: &str, finding: &str| {
        for report in ["index.html", "summary.md"] {
            let text = nights.out.read(&format!("{night}/{report}"));
            let section = text.split_once("Open regressions").expect(&text).1;
            assert!(section.contains("2020-02-03") && section.contains(finding), "{text}");
        }
    };

    nights.shelf.add("1.2.0", Unusable);
    nights.run("broken", &["--releases", "last:1", "--baseline", "@first"]).exits(3);
    assert_open("broken", "inconclusive tonight on random 1.2.0");
    nights.run("missing", &["--releases", "1.1.0", "--baseline", "@broken"]);
    assert_open("missing", "not run tonight on random 1.2.0");

    nights.shelf.add("1.2.0", Bad);
    let in_shards = |baseline: &str, name: &str| {
        for (shard, share) in [("1", "1/2"), ("2", "2/2")] {
            nights.run(shard, &["--releases", "last:2", "--shard", share, "--baseline", baseline]).exits(0);
        }
        nights.run(name, &["--merge", "@1", "@2"]).exits(0).json()["regressions"].as_array().unwrap().len()
    };
    assert_eq!(in_shards("@missing", "merged"), 1);
    assert_open("merged", "reproduced on random 1.2.0");

    nights.shelf.add("1.2.0", Good);
    assert_eq!(in_shards("@merged", "mended"), 0);
    assert!(!nights.out.read("mended/index.html").contains("2020-02-03"));
}

#[test]
fn a_killed_nightly_resumes_unless_something_changed() {
    let nights = Nights::new();
    let project = &nights.shelf.project;
    let hold = format!("cd '{}'; echo >> runs; [ $(wc -l < runs) != 2 ] || {FOREVER}", nights.out.path().display());
    let config = data_that_runs(&hold);
    project.write("more.tf", &config).write("data/file.txt", "one");
    // The reports go into the config's folder, where they must not count as a change.
    let command = || nights.shelf.command(&["nightly", "a.hcl", "--releases", "last:2", "--jobs", "1", "--json"]);
    let resumed_after = |signal: Signal, change: &dyn Fn()| {
        nights.out.write("runs", "");
        let child = spawn(&mut command());
        wait_until("the second run is under way", || nights.out.read("runs").len() == 2);
        Process::of(&child).signal(signal);
        child.wait_with_output().unwrap();
        change();
        let ran = Ran::of(&mut command());
        assert_eq!(cells(ran.exits(0), &["version", "verdict"]), ["1.1.0 correct", "1.2.0 correct"]);
        let resumed = ran.results().iter().filter(|cell| cell["resumed"] == true).count();
        assert_eq!(nights.out.read("runs").len(), 4 - resumed);
        resumed
    };
    assert_eq!(resumed_after(Signal::KILL, &|| ()), 1);
    // This one would resume more if the nightly before it, which finished, had left its runs behind.
    assert_eq!(resumed_after(Signal::TERM, &|| ()), 1);

    let changes: [&dyn Fn(); 4] = [
        &|| _ = nights.shelf.scenario("a", "affected = []"),
        &|| _ = project.write("more.tf", format!("{config}# edited\n")),
        &|| _ = project.write("data/file.txt", "two"),
        &|| nights.shelf.add("1.0.0", Good),
    ];
    for change in changes {
        assert_eq!(resumed_after(Signal::KILL, change), 0);
    }
}

#[test]
fn an_inconclusive_night_hides_no_flip_however_the_path_is_spelt() {
    let nights = Nights::new();
    nights.shelf.scenario("a", "");
    nights.run("1", &["--releases", "last:1"]).exits(0);
    nights.shelf.add("1.2.0", Unusable);
    nights.run("2", &["--releases", "last:1", "--baseline", "@1"]).exits(3);
    nights.shelf.add("1.2.0", Bad);
    let mut command = nights.shelf.command(&["nightly", "--releases", "last:1", "--json", "--out"]);
    command.args([
        nights.out.path().join("3"),
        nights.shelf.project.path().join("a.hcl"),
        "--baseline".into(),
        nights.out.path().join("2"),
    ]);
    assert_eq!(cells(Ran::of(&mut command).exits(1), &["change"]), ["regression"]);
}

#[test]
fn a_change_that_does_not_repeat_is_flaky_and_no_failure() {
    let nights = Nights::new();
    nights.run("before", &["--releases", "last:1"]).exits(0);
    let once = format!(
        "cd '{}'; [ -e seen ] || {{ touch seen; echo exceeds 72 bytes; exit 1; }}",
        nights.out.path().display()
    );
    let config = data_that_runs(&once);
    nights.shelf.project.write("more.tf", config);
    let ran = nights.run("after", &["--releases", "last:1", "--baseline", "@before"]);
    assert_eq!(cells(ran.exits(0), &["verdict", "flaky", "change"]), ["correct true null"]);
    for report in ["after/summary.md", "after/junit.xml"] {
        assert!(nights.out.read(report).contains("flaky: another run was reproduced"), "{report}");
    }
}

#[test]
fn shards_split_by_release_and_merge_only_whole() {
    let nights = Nights::new();
    nights.shelf.scenario("b", "skip = \"1.0.0\"");
    let shard = |name: &str, share: &str| {
        BTreeSet::from_iter(cells(nights.run(name, &["--shard", share]).exits(0), &["version"]))
    };
    let one = shard("1", "1/2");
    let two = shard("2", "2/2");
    assert!(one.is_disjoint(&two) && !one.is_empty() && !two.is_empty());
    assert_eq!(shard("again", "1/2"), one);

    let whole = nights.run("whole", &[]);
    let merged = nights.run("merged", &["--merge", "@2", "@1"]);
    let fields = ["scenario", "version", "verdict"];
    assert_eq!(cells(merged.exits(0), &fields), cells(&whole, &fields));
    assert_eq!(merged.json()["skipped"][0]["version"], "1.0.0");

    nights.run("m", &["--merge", "@1"]).exits(2).says("shard 2/2 is missing");
    nights.run("m", &["--merge", "@1", "@2", "@again"]).exits(2).says("shard 1/2 is repeated");
    nights.run("m", &["--merge", "@1", "@whole"]).exits(2).says("is not a shard");
    nights.shelf.add("1.2.0", Bad);
    nights.run("2", &["--shard", "2/2"]);
    nights.run("1", &["--shard", "1/2"]);
    let late = nights.run("m", &["--merge", "@1", "@2", "--baseline", "@whole"]);
    assert_eq!(late.exits(1).results()[2]["other_run"]["verdict"], "reproduced");

    nights.shelf.scenario("b", "");
    nights.run("foreign", &["--shard", "2/2"]);
    nights.run("m", &["--merge", "@1", "@foreign"]).exits(2).says("is foreign");
}

#[test]
fn each_release_is_fetched_once_inside_a_small_cache() {
    let project = Project::new(LONG_PASSWORD);
    let out = Project::new("");
    let cache = SmallCache::with(&[("terraform", None)]);
    for name in ["a", "b", "c"] {
        project.write(&format!("{name}.hcl"), format!("provider \"random\" {{}}\n{BCRYPT_STEPS}"));
    }
    let with_cache = |arguments: &[&str]| Ran::of(project.command(arguments).env("TFREPRO_CACHE_DIR", cache.path()));
    let sizes = || {
        let listed = with_cache(&["cache", "list", "--json"]).json();
        let entries = listed["entries"].as_array().unwrap();
        entries.iter().map(|entry| entry["bytes"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    // Terraform, and two releases of about 20 MB.
    let limit = sizes()[0] + 50_000_000;
    let mut command = project.command(&["nightly", ".", "--releases", ">= 3.5.1, <= 3.6.3", "--out"]);
    let ran = Ran::of(
        command.arg(out.path()).env("TFREPRO_CACHE_DIR", cache.path()).env("TFREPRO_CACHE_MAX", limit.to_string()),
    );
    ran.exits(0).says("15 runs");
    assert_eq!(ran.stderr.matches("fetching hashicorp/random").count(), 5, "{}", ran.stderr);
    assert!(sizes().iter().sum::<u64>() <= limit);
}

#[test]
fn results_of_format_1_are_a_baseline_and_a_newer_format_is_refused() {
    let nights = Nights::new();
    let stored = include_str!("../fixtures/nightly-format-1.json");
    nights
        .out
        .write("old.json", stored)
        .write("new.json", stored.replace("\"format_version\": 1", "\"format_version\": 99"));
    let ran = nights.run("n", &["--releases", "pinned", "--baseline", "@old.json"]);
    assert_eq!(ran.exits(0).results()[0]["baseline"]["verdict"], "reproduced");
    nights.run("n", &["--baseline", "@new.json"]).exits(2).says("upgrade tfrepro");
    nights.run("n", &["--baseline", "@main.tf"]).exits(2).says("is not the results of a nightly");
}

#[test]
fn titles_and_errors_stay_text() {
    let nights = Nights::new();
    nights.hostile();
    let results: Json = serde_json::from_str(&nights.out.read("after/results.json")).unwrap();
    assert_eq!(results["results"][2]["title"], HOSTILE);
    assert!(
        !nights.out.read("after/junit.xml").contains("<img") && !nights.out.read("after/index.html").contains("<img")
    );

    let summary = nights.out.read("after/summary.md");
    let mut text = String::new();
    for event in Parser::new_ext(&summary, Options::all()) {
        match event {
            Event::Text(part) => text += &part.replace('\u{2060}', ""),
            Event::Html(html) | Event::InlineHtml(html) => assert!(html.contains("details>"), "{html}"),
            other => assert!(!matches!(other, Event::Start(Tag::Link { .. } | Tag::Strong))),
        }
    }
    assert!(text.matches(HOSTILE).count() >= 3, "{summary}");
}

#[tokio::test]
#[ignore = "needs Chromium and chromedriver; .ci/run installs them and runs it"]
async fn in_a_browser_changes_come_first_and_a_cell_opens_its_evidence() {
    let nights = Nights::new();
    nights.hostile();
    let browser = Browser::open(&nights.out.path().join("after/index.html")).await;
    assert_eq!(browser.visible("h2").await, ["Changes for the worse", "random"]);
    let counts = browser.visible(".counts li").await;
    assert_eq!(counts, ["1\nchanged for the worse", "0\nstill wrong", "0\ndoubted", "2\nas expected"]);
    assert!(browser.visible(".legend").await[0].contains("worse than the baseline"));
    assert_eq!(browser.visible("thead th").await, ["Scenario", "1.2.0", "1.1.0", "1.0.0"]);
    assert!(browser.visible("tbody th").await[0].starts_with(HOSTILE));
    assert_eq!(browser.visible("td button").await, ["✗!Δ", "✓", "✗"]);
    assert_eq!(browser.visible("pre").await, [""; 0]);

    browser.click("td button").await;
    assert!(browser.visible("pre").await[0].contains(HOSTILE));
    assert_eq!(browser.visible("img, a").await, [""; 0]);
    browser.click(":popover-open .close").await;
    assert_eq!(browser.visible("pre").await, [""; 0]);
}
