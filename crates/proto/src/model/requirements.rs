//! What runs ask of machines.

use rokade_runs::{Compiler, Requirements};

use crate::v1;

pub(super) fn parse(message: Option<v1::Requirements>) -> Requirements {
    let v1::Requirements { systems, compilers, cpu_flags, sandbox } = message.unwrap_or_default();
    Requirements { systems, compilers: parse_compilers(&compilers), cpu_flags, sandbox }
}

pub(super) fn write(requirements: &Requirements) -> Option<v1::Requirements> {
    let Requirements { systems, compilers, cpu_flags, sandbox } = requirements.clone();
    let compilers = write_compilers(&compilers);
    (!requirements.is_empty()).then_some(v1::Requirements {
        systems,
        compilers,
        cpu_flags,
        sandbox,
    })
}

pub(super) fn parse_compilers(all: &[v1::Compiler]) -> Vec<Compiler> {
    all.iter().cloned().map(|v1::Compiler { name, version }| Compiler { name, version }).collect()
}

pub(super) fn write_compilers(all: &[Compiler]) -> Vec<v1::Compiler> {
    all.iter().cloned().map(|Compiler { name, version }| v1::Compiler { name, version }).collect()
}
