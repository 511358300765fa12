#!/bin/sh
# keeper.sh PID_FILE COMMAND...
# Runs a pod's command as a process group and notes its exit code, which a restarted pod runner could not learn itself.
pid_file=$1
shift
echo $$ >keeper.pid
setsid "$@" >&2 &
echo $! >"$pid_file"
# Closing standard output tells the runner that the command has started.
exec >&-
wait $! 2>/dev/null
echo $? >exit-code
