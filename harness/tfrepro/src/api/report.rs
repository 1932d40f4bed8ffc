use std::fmt;

use tfrepro_cloud::Modelled;

use crate::Verdict;

/// How a [`Run`](super::Run) ended. `Display` gives the verdict with all that qualifies it.
#[derive(Clone, Debug)]
#[must_use = "assert on the verdict"]
pub struct Report {
    pub(super) title: String,
    pub(super) verdict: Verdict,
    pub(super) cause: Option<String>,
    pub(super) modelled: Vec<Modelled>,
    pub(super) remarks: Vec<String>,
}

impl Report {
    /// What the run says about the bug.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The check or trouble that decided the verdict. `None` when it is [`Verdict::Correct`].
    pub fn cause(&self) -> Option<&str> {
        self.cause.as_deref()
    }

    /// The names of the modelled service behaviours that the verdict rests on.
    pub fn modelled(&self) -> Vec<&str> {
        self.modelled.iter().map(|behaviour| behaviour.name.as_str()).collect()
    }

    /// Panics with the report unless the verdict is `expected`. A pass that has something to
    /// declare, such as a modelled behaviour, is printed.
    #[track_caller]
    pub fn assert(&self, expected: Verdict) {
        assert!(self.verdict == expected, "expected {expected}, but got\n{self}");
        if !self.modelled.is_empty() || !self.remarks.is_empty() {
            crate::report::to_stderr(&format!("\n{self}\n"));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.title, self.verdict)?;
        let modelled = self.modelled.iter().map(ToString::to_string);
        self.cause
            .iter()
            .cloned()
            .chain(modelled)
            .chain(self.remarks.iter().cloned())
            .try_for_each(|line| write!(f, "\n  {line}"))
    }
}
