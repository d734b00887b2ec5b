#!/bin/sh
# A job array of workers. Each ends after two minutes without work, or when Slurm sends SIGTERM.
#
#   export BISMAR_SERVER=https://coordinator.example.org:7420 BISMAR_TOKEN_FILE=$HOME/.bismar-token
#   sbatch deploy/slurm/workers.sbatch
#
# Further arguments go to the worker. For outside engines, allow a token's programs, or list one on a shared disk:
#
#   sbatch deploy/slurm/workers.sbatch --allow-programs-from alice --engine mine=$HOME/engines/my-engine
#
# Each CPU holds the two engines of a game. The memory below fits two of 700 MB, and others that wait between games.
#SBATCH --job-name=bismar
#SBATCH --array=1-16
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=2G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --output=bismar-%A_%a.log
set -eu

: "${BISMAR_SERVER:?set BISMAR_SERVER to the address of the coordinator}"

# The threads follow --cpus-per-task. The spool and sent programs are in the home folder, where a later job finds them.
# With exec, Slurm's signals reach the worker itself.
exec "${BISMAR:-bismar}" worker \
    --name "$SLURMD_NODENAME-$SLURM_ARRAY_JOB_ID.$SLURM_ARRAY_TASK_ID" \
    --exit-when-idle "${IDLE_SECONDS:-120}" \
    "$@"
