//! Finds out which patches are at fault when the builds of shared games cannot be played.

use rokade_arena::PlayerEngine;
use rokade_runs::{ExternalEngine, Patch, Player};

use crate::external::Installer;
use crate::failure::JobFailure;

/// Refuses players whose patches conflict, on one side or across the two, before any is built. Base
/// is built too: a worker that gets its bench wrong must pin no merge's.
pub(super) async fn check(installer: &Installer, players: &[Player]) -> Result<(), JobFailure> {
    let engines = || players.iter().filter_map(Player::external);
    let patches: Vec<_> = engines().flat_map(ExternalEngine::patches).cloned().collect();
    let Some(engine) = engines().next().filter(|_| patches.len() > 1) else { return Ok(()) };
    if let Some(source) = engine.patched(patches).source() {
        installer.check_merge(source).await?;
    }
    let base = installer.install(&engine.patched(Vec::new())).await;
    base.map(drop).map_err(|failure| failure.about("base"))
}

/// Adds to a `failure` of these players the shortest run of one's first patches that fails too, if
/// base alone does not. The last of those is at fault, by itself or with the others.
pub(super) async fn explain(
    installer: &Installer,
    players: &[Player],
    failure: JobFailure,
) -> JobFailure {
    if failure.is_for_lack_of_space() {
        return failure;
    }
    for player in players {
        let patches = player.external().map_or(&[][..], ExternalEngine::patches);
        let plays = async |count: usize| can_play(installer, player, &patches[..count]).await;
        if patches.is_empty() || plays(patches.len()).await {
            continue;
        } else if !plays(0).await {
            break;
        }
        let (mut good, mut bad) = (0, patches.len());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *if plays(middle).await { &mut good } else { &mut bad } = middle;
        }
        let patches = patches[..bad].iter().map(|patch| patch.archive.digest).collect();
        return JobFailure { patches, ..failure };
    }
    failure
}

async fn can_play(installer: &Installer, player: &Player, patches: &[Patch]) -> bool {
    let Some(engine) = player.external() else { return false };
    let Ok((engine, _files)) = installer.install(&engine.patched(patches.to_vec())).await else {
        return false;
    };
    let seated = player.with_engine(PlayerEngine::Uci(engine));
    installer.try_out(seated, player.default_hash).await.is_ok()
}
