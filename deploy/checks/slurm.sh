#!/usr/bin/env bash
# Runs the job array on a Slurm of one node, on loopback.
# Slurm listens on the address of the host's name.
[[ $(hostname) == localhost ]] || exec unshare --uts sh -c "hostname localhost && bash $0"
source deploy/checks/common.sh

node=localhost
export SLURM_CONF=$work/slurm.conf
chmod 755 "$work"
mkdir "$work/state" "$work/spool"
cat >"$SLURM_CONF" <<END
ClusterName=check
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
MpiDefault=none
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=1024
PartitionName=all Nodes=ALL Default=YES
END
mungekey --create --keyfile "$work/munge.key"
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munged.pid" --seed-file "$work/munged.seed" >"$work/munged.log" 2>&1 &
eventually "munged listens" test -S "$work/munge.socket"
slurmctld -D >"$work/slurmctld.log" 2>&1 &
slurmd -D -N "$node" >"$work/slurmd.log" 2>&1 &
tear_down() { timeout 10 scancel --name rokade; }
eventually "the node is idle" bash -c 'sinfo --noheader --format %t | grep -x idle'

rokade serve --listen 127.0.0.1:0 --tls >"$work/serve.log" 2>&1 &
eventually "the coordinator serves" grep Serving "$work/serve.log"
rokade token create slurm --role worker --join-file "$work/lab.join"

# submit SBATCH_FLAGS...: gives the job's id.
submit() { sbatch --parsable --chdir "$work" --cpus-per-task 1 "$@" deploy/slurm/workers.sbatch "$work/lab.join"; }
is_over() { squeue --noheader >"$work/queue" && [[ ! -s $work/queue ]]; }
states() { squeue --noheader --states all --array --jobs "$1" --format %T | paste -s -d ' '; }

rokade sprt --set 'material.knight.*=200' --nodes 1000 --bounds 0,10 --seed 1 --detach >/dev/null
job=$(ROKADE_MAX_IDLE=3s submit --array 1-2)
eventually "the array reaches a verdict" answers '.verdict == "rejected"' show 1
eventually "its workers leave when idle" is_over
expect "both tasks succeed" "COMPLETED COMPLETED" "$(states "$job")"
expect "each had its task's cores and memory" 2 \
    "$(cat "$work/rokade-${job}"_*.log | grep -c 'connected .* cores=1 memory_mb=192')"

rokade match --dev uci:rokade-engine --base textbook --tc 0.5+0.005 --pairs 100000 --detach >/dev/null
job=$(ROKADE_ALLOW_EXTERNAL=true submit --array 1 --time 1)
eventually "a busy worker leaves" is_over
expect "it was gone before its time limit" COMPLETED "$(states "$job")"
expect "it left for its deadline" 1 "$(grep -c 'to be gone by' "$work/rokade-${job}_1.log")"

pairs=$(rokade show 2 --json | jq .pairs)
job=$(ROKADE_ALLOW_EXTERNAL=true submit --array 1-2)
eventually "others go on with its run" answers ".pairs > $pairs + 4" show 2
scancel "$job"
eventually "they end when cancelled" is_over
expect "their engines are charged with no crash" "[0,0]" "$(rokade show 2 --json | jq -c '[.crashes, .activity.workers]')"
