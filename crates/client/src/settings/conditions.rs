//! The conditions of play, from flags or from a spec file.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rokade_arena::{DrawRule, ResignRule};
use rokade_runs::{Compiler, Request, Requirements};

use super::{Limits, OrOff};
use crate::{Error, Result};

/// One value of a flag, which a later one replaces. Under its own name, clap would collect them.
type List<T> = Vec<T>;

#[derive(Args)]
#[command(next_help_heading = "Games")]
pub struct Conditions {
    /// Openings in EPD, FEN or PGN, plain or compressed: a path, a stored file's name, or
    /// https://URL#sha256=HEX [default: the built-in book]
    #[arg(long, value_name = "FILE")]
    pub(crate) book: Option<PathBuf>,
    /// Take at most N plies of each opening
    #[arg(long, value_name = "N")]
    pub(crate) book_plies: Option<u32>,
    /// The order of the openings [default: random]
    #[arg(long)]
    order: Option<Order>,
    /// Skip the first N openings of that order
    #[arg(long, value_name = "N")]
    skip_openings: Option<u64>,
    /// Decides the openings [default: drawn, and stored]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Resign when both sides' scores are CP or more in size for MOVES moves, or `off` [default: 3,600]
    #[arg(long, value_name = "MOVES,CP")]
    resign: Option<OrOff<ResignRule>>,
    /// Draw from move FROM after MOVES moves within CP, or `off` [default: 34,8,20]
    #[arg(long, value_name = "FROM,MOVES,CP")]
    draw: Option<OrOff<DrawRule>>,
    /// Let Syzygy tables decide games of up to N pieces, or `off` [default: all that --syzygy has]
    #[arg(long, value_name = "N")]
    syzygy_pieces: Option<OrOff<u8>>,
    /// Scale wall clocks to a core of this bench speed [default: the run's first worker]
    #[arg(long, value_name = "N")]
    reference_nps: Option<u64>,
    /// Scale wall clocks by the `bench` of the external base instead, to a core on which it has this speed
    #[arg(long, value_name = "N")]
    engine_nps: Option<u64>,
    /// Play only on one of these systems, such as `linux,windows` or `linux-aarch64`, or on `any`
    #[arg(long, value_name = "LIST", value_parser = Requirements::parse_systems)]
    require_system: Option<List<String>>,
    /// Play only where one of these compilers is, such as 'g++>=9,clang++>=12', and build with it
    #[arg(long, value_name = "LIST", value_parser = Requirements::parse_compilers)]
    require_compiler: Option<List<Compiler>>,
    /// Play only on CPUs that have all of these flags, such as `avx2,bmi2`
    #[arg(long, value_name = "LIST", value_parser = Requirements::parse_cpu_flags)]
    require_cpu: Option<List<String>>,
    /// Play only on workers that have --sandbox
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    require_sandbox: Option<bool>,
    /// A name for the run
    #[arg(long, value_name = "TEXT")]
    pub(crate) name: Option<String>,
    /// Notes on the run, for whoever looks at it
    #[arg(long, value_name = "TEXT")]
    pub(crate) notes: Option<String>,
    /// Show the diff of two commits only to users, and not to viewers or on open pages
    #[arg(long)]
    pub(crate) private_diff: bool,
    /// From -100 to 100; higher goes first [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) priority: Option<i32>,
    #[command(flatten)]
    #[command(next_help_heading = "Limits (for dev or base alone: --dev-tc, --base-nodes, ...)")]
    pub(crate) limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Random,
    Sequential,
}

impl Conditions {
    pub fn has_book(&self) -> bool {
        self.book.is_some()
    }

    /// Replaces in a request what was given, except its book and its players' limits.
    pub(crate) fn apply(&self, request: &mut Request) -> Result {
        let rules = &mut request.adjudication;
        rules.resign = self.resign.map_or(rules.resign, |given| given.0);
        rules.draw = self.draw.map_or(rules.draw, |given| given.0);
        rules.syzygy_pieces = self.syzygy_pieces.map_or(rules.syzygy_pieces, |given| given.0);
        rules.validate().map_err(Error::usage)?;
        request.order = match self.order {
            Some(Order::Random) => rokade_arena::Order::Random,
            Some(Order::Sequential) => rokade_arena::Order::Sequential,
            None => request.order,
        };
        request.seed = self.seed.or(request.seed);
        request.skip_openings = self.skip_openings.unwrap_or(request.skip_openings);
        if self.reference_nps.or(self.engine_nps).is_some() {
            (request.reference_nps, request.engine_nps) = (self.reference_nps, self.engine_nps);
        }
        let Requirements { systems, compilers, cpu_flags, sandbox } = &mut request.requirements;
        *sandbox = self.require_sandbox.unwrap_or(*sandbox);
        self.require_system.iter().for_each(|given| systems.clone_from(given));
        self.require_compiler.iter().for_each(|given| compilers.clone_from(given));
        self.require_cpu.iter().for_each(|given| cpu_flags.clone_from(given));
        request.priority = self.priority.unwrap_or(request.priority);
        self.name.iter().for_each(|name| request.name.clone_from(name));
        self.notes.iter().for_each(|notes| request.about.notes.clone_from(notes));
        if self.private_diff {
            request.about.public_diff = Some(false);
        }
        Ok(())
    }
}
