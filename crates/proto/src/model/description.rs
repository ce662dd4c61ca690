//! What an engine says about itself. Only its spin options travel, as only those are asked for.

use rokade_arena::{EngineInfo, OptionKind, UciOption};

use crate::v1;

#[doc(hidden)]
impl From<v1::EngineDescription> for EngineInfo {
    fn from(v1::EngineDescription { name, spins }: v1::EngineDescription) -> Self {
        let option = |v1::SpinOption { name, default_value, min, max }| UciOption {
            name,
            kind: OptionKind::Spin { default: default_value, min, max: max.max(min) },
        };
        Self { name, options: spins.into_iter().map(option).collect() }
    }
}

#[doc(hidden)]
impl From<EngineInfo> for v1::EngineDescription {
    fn from(EngineInfo { name, options }: EngineInfo) -> Self {
        let spin = |UciOption { name, kind }| match kind {
            OptionKind::Spin { default, min, max } => {
                Some(v1::SpinOption { name, default_value: default, min, max })
            }
            _ => None,
        };
        Self { name, spins: options.into_iter().filter_map(spin).collect() }
    }
}
