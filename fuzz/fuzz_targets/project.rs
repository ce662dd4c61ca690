//! Project files: whatever is read has each of its stages.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use rokade_client::project::Project;
use rokade_client::settings::{Conditions, ProgramSettings, definition};

static FLAGS: LazyLock<clap::Command> = LazyLock::new(|| {
    definition::<Conditions>().args(definition::<ProgramSettings>().get_arguments())
});

fuzz_target!(|text: &str| {
    let Ok(project) = Project::parse(text, &FLAGS) else { return };
    for stage in &project.stages {
        let fault = project.layers(Some(stage)).err().map(|error| error.message);
        assert!(fault.is_none_or(|fault| fault.contains("outside the repository")));
    }
});
