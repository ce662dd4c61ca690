#!/usr/bin/env bash
# sbatch --array=1-50 --cpus-per-task=8 --time=4:00:00 workers.sbatch JOIN_FILE [WORKER FLAGS]
#
# Each task is a worker. It ends when it has had no work for ROKADE_MAX_IDLE, or just before its time
# limit. The nodes need the join file and `rokade`, on PATH or named by ROKADE.
#SBATCH --job-name=rokade
#SBATCH --array=1-10
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=256M
#SBATCH --time=4:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=rokade-%A_%a.log
set -euo pipefail

join=${1:?give the file from: rokade token create NAME --role worker --join-file FILE}
shift
# A worker would wait for a missing file, and hold its cores meanwhile.
[[ -r $join ]] || { echo "cannot read $join on $HOSTNAME" >&2; exit 1; }
task=${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID}

# Not every site confines jobs by cgroups or affinity, so the worker is told what it was given.
export ROKADE_CORES=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
memory=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * ROKADE_CORES))}
((memory == 0)) || export ROKADE_MEMORY=$((memory * 3 / 4))
# By the node, so that a quarantine outlasts the task, and no node audits itself.
export ROKADE_NAME=${HOSTNAME:0:64}
export ROKADE_MAX_IDLE=${ROKADE_MAX_IDLE:-5m}
export ROKADE_SANDBOX=${ROKADE_SANDBOX:-true}
# Slurm sets this variable from version 23.02 on. A job with no time limit has no end.
end=${SLURM_JOB_END_TIME:-$(SLURM_TIME_FORMAT=%s squeue --noheader --jobs "$task" --format %e || true)}
[[ ! $end =~ ^[0-9]+$ ]] || export ROKADE_DEADLINE=@$end

# The cache belongs on the node's own disk, not in a shared home.
ROKADE_DATA=$(mktemp -d)
export ROKADE_DATA
trap 'rm -rf "$ROKADE_DATA"' EXIT
# At a cancellation or a preemption the worker gets the signal too, and this shell must outlive it.
trap : TERM
"${ROKADE:-rokade}" worker --join-file "$join" "$@"
