#!/usr/bin/env bash
# A real two-node Slurm on this machine's loopback, for trying and testing --slurm.
# It needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
#
#   slurm.sh start DIR [PORT]   then: export SLURM_CONF=DIR/slurm.conf
#   slurm.sh stop DIR
#
# It listens on PORT (16817 unless given) and the two ports after it. Arrays are limited to 3 tasks.
set -euo pipefail
[ $# -ge 2 ] || { sed -n '2,8s/^# \?//p' "$0" >&2 && exit 2; }
mkdir -p "$2"
dir=$(realpath "$2") port=${3:-16817} host=$(hostname -s)
export SLURM_CONF=$dir/slurm.conf PATH=$PATH:/usr/sbin

stop() {
    [ ! -f "$dir/ctld.pid" ] || timeout 10 scancel --user="$(id -un)" || true
    for _ in $(seq 50); do
        if [ ! -f "$dir/ctld.pid" ] || [ -z "$(timeout 5 squeue --noheader)" ]; then break; fi
        sleep 0.2
    done
    for file in "$dir"/{d-n1,d-n2,ctld,munge/munged}.pid; do
        [ -f "$file" ] || continue
        id=$(<"$file")
        # The number may have gone to another program since.
        grep -qsxE 'slurmd|slurmctld|munged' "/proc/$id/comm" && kill "$id"
        for _ in $(seq 50); do
            grep -qsE '^State:\s+[^Z]' "/proc/$id/status" || break
            sleep 0.1
        done
        rm -f "$file"
    done
}

start() {
    mkdir -p "$dir"/{munge,state,spool-n1,spool-n2}
    (umask 077 && head -c 1024 /dev/urandom >"$dir/munge/key")
    cat >"$SLURM_CONF" <<END
ClusterName=lab
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmUser=$(id -un)
AuthInfo=socket=$dir/munge/sock
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool-%n
SlurmctldPidFile=$dir/ctld.pid
SlurmdPidFile=$dir/d-%n.pid
SlurmctldLogFile=$dir/ctld.log
SlurmdLogFile=$dir/d-%n.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
MpiDefault=none
MaxArraySize=3
ReturnToService=2
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 Port=$((port + 1)) CPUs=1 Features=tx
NodeName=n2 NodeHostname=$host NodeAddr=127.0.0.1 Port=$((port + 2)) CPUs=1 Features=cam
PartitionName=gpu_tp Nodes=ALL Default=YES State=UP
PartitionName=second Nodes=n2 State=UP
END
    munged --force --key-file="$dir/munge/key" --socket="$dir/munge/sock" --pid-file="$dir/munge/munged.pid" \
        --log-file="$dir/munge/log" --seed-file="$dir/munge/seed"
    slurmctld -c
    slurmd -c -N n1
    slurmd -c -N n2
    for _ in $(seq 100); do
        [ "$(sinfo --noheader --partition=gpu_tp --states=idle --responding --format=%D)" != 2 ] || return 0
        sleep 0.2
    done
    echo "The nodes did not come up; see the logs in $dir." >&2
    stop
    exit 1
}

case $1 in
start) start ;;
stop) stop ;;
*) echo "Say start or stop." >&2 && exit 2 ;;
esac
