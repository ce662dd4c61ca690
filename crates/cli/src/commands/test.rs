//! `test`: a run for each branch, with the project file's stages.

use rokade_client::draft::{Author, Draft};
use rokade_client::programs::Checkout;
use rokade_client::project::Project;
use rokade_client::settings::{Given, layered};
use rokade_report::stages::Branch;
use rokade_report::text::counted;
use rokade_runs::{Goal, Request};

use super::start::fill_duel;
use crate::args::playing::PlayArgs;
use crate::args::project::BranchArgs;
use crate::args::start::SprtArgs;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::play::{self, Follower, MAX_BRANCHES};
use crate::presets::{self, given, value};
use crate::terminal;

pub(super) async fn run(context: &Context, args: BranchArgs) -> Result {
    let checkout = Checkout::here()?;
    let project = presets::open(Some(&checkout))?;
    let typed = args.flags.given;
    let (branches, base) = choose(&checkout, &project, args.branches, &typed)?;
    let names = if args.preset.is_empty() { &project.stages } else { &args.preset };
    let plan =
        Plan { project: &project, typed: &typed, base: &base, has_several: branches.len() > 1 };

    let own = || layered::<PlayArgs>(std::slice::from_ref(&typed));
    let mut draft = Draft::new(Goal::Sprt(layered::<SprtArgs>(&[])?.goal()?), context.host());
    let mut requests = Vec::new();
    for branch in &branches {
        requests.push(plan.request(context, &mut draft, branch, names).await?);
    }
    let follower = Follower::planned(context, own()?, &requests, None, &Author::User).await?;
    draft.upload(&context.connection).await?;
    let mut started = Vec::new();
    for (name, request) in branches.into_iter().zip(&requests) {
        let run = draft.submit(request, &context.connection, follower.attached).await?;
        play::announce(context, &run).await;
        started.push(Branch { name, runs: vec![run] });
    }
    follower.follow_branches(context, started).await
}

/// The branches and their base, each a revision or a player.
fn choose(
    checkout: &Checkout,
    project: &Project,
    mut named: Vec<String>,
    typed: &[Given],
) -> Result<(Vec<String>, String)> {
    let find = |name: &str| if is_player(name) { Ok(name.to_owned()) } else { checkout.find(name) };
    let mut base = match value(typed, "base") {
        Some(name) => find(name)?,
        None => presets::base(project, checkout)?,
    };
    named.extend(value(typed, "dev").map(str::to_owned));
    if named.is_empty() {
        named.push(checkout.current()?);
    }
    if named.len() > MAX_BRANCHES {
        return Err(Failure::usage(format!("a command tests at most {MAX_BRANCHES} branches")));
    }
    let branches = named.iter().map(|name| find(name)).collect::<Result<Vec<_>, _>>()?;
    if let Some(at) = (1..branches.len()).find(|&at| branches[..at].contains(&branches[at])) {
        return Err(Failure::usage(format!("{} is named twice", branches[at])));
    }
    if is_player(&base) {
        return Ok((branches, base));
    }
    let sets_apart = typed
        .iter()
        .any(|it| it.key == "set" || it.key.starts_with("dev-") || it.key.starts_with("base-"));
    let upstream = checkout.upstream(&base);
    if let Some(upstream) = &upstream {
        if branches == [base.clone()] && checkout.lacks(upstream, &base)? > 0 && !sets_apart {
            terminal::note(&format!(
                "{base} is the base itself, so it is tested against {upstream}."
            ));
            base = upstream.clone();
        } else if let behind @ 1.. = checkout.lacks(&base, upstream)? {
            terminal::warn(&[format!("{base} lacks {} of {upstream}", counted(behind, "commit"))]);
        }
    }
    for branch in branches.iter().filter(|name| !is_player(name)) {
        if checkout.resolve(branch)? == checkout.resolve(&base)? && !sets_apart {
            return Err(Failure::usage(if *branch == base {
                format!("{base} is the base itself; check out a branch with a change, or name one")
            } else {
                format!("{branch} is the same commit as its base {base}; commit the change first")
            }));
        }
        if let behind @ 1.. = checkout.lacks(branch, &base)? {
            let commits = counted(behind, "commit");
            terminal::warn(&[format!(
                "{branch} lacks {commits} of {base}, and the test counts that against it; rebase it"
            )]);
        }
    }
    Ok((branches, base))
}

fn is_player(name: &str) -> bool {
    name.starts_with("git:") || name.starts_with("uci:")
}

/// What the tests of all branches have in common.
struct Plan<'a> {
    project: &'a Project,
    typed: &'a [Given],
    base: &'a str,
    has_several: bool,
}

impl Plan<'_> {
    /// The first stage of a branch's test, which carries the others.
    async fn request(
        &self,
        context: &Context,
        draft: &mut Draft,
        branch: &str,
        presets: &[String],
    ) -> Result<Request> {
        let mut stages = Vec::new();
        for at in 0..presets.len().max(1) {
            let preset = presets.get(at).map(String::as_str);
            let (is_last, is_only) = (at + 1 >= presets.len(), presets.len() <= 1);
            // The stage that decides a merge is not shared: a sole one is confirmed after it.
            let mut args = self.flags(branch, preset, is_only || !is_last)?;
            let goal = args.goal()?;
            args.duel.project.clone_from(&self.project.name);
            args.duel.presets = self.project.presets_beside(preset);
            draft.request.goal = Goal::Sprt(goal);
            fill_duel(draft, args.duel)?;
            play::prepare(context, draft, true).await?;
            if goal.share.is_some()
                && let Err(cause) = draft.check_sharable()
            {
                terminal::note(&format!("{branch} plays games of its own: {cause}"));
                draft.request.goal =
                    Goal::Sprt(rokade_runs::kinds::SprtGoal { share: None, ..goal });
            }
            stages.push(Request {
                stage: preset.unwrap_or("test").to_owned(),
                ..draft.take_request()
            });
        }
        let mut later_stages = stages.split_off(1);
        later_stages.iter_mut().for_each(|stage| stage.about.notes.clear());
        let request = Request { later_stages, ..stages.remove(0) };
        request.check_stages().map_err(Failure::usage)?;

        Ok(request)
    }

    fn flags(&self, branch: &str, preset: Option<&str>, may_share: bool) -> Result<SprtArgs> {
        let player =
            |name: &str| if is_player(name) { name.to_owned() } else { presets::player(name) };
        let mut typed = self.typed.to_vec();
        typed.retain(|it| it.key != "dev" && it.key != "base");
        typed.extend([given("dev", player(branch)), given("base", player(self.base))]);
        let mut layers = vec![vec![given("share", self.has_several.to_string())]];
        layers.extend(presets::settings(self.project, preset, &typed, |_| true)?);
        layers.push(typed);
        let all = layers.concat();
        if !may_share || value(&all, "share") != Some("true") || value(&all, "no-share").is_some() {
            let is_of_sharing = |it: &Given| ["share", "lag", "no-verify"].contains(&&*it.key);
            layers.iter_mut().for_each(|layer| layer.retain(|it| !is_of_sharing(it)));
        }
        Ok(layered(&layers)?)
    }
}
