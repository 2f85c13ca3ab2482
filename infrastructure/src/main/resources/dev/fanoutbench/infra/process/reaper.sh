# Cleans up after the harness, however that ends. Standard input is a pipe from the harness, with
# a line for each process that it starts (+PID) and sees end (-PID). $1 is its temporary folder.
trap '' HUP INT TERM
mkdir -m 700 "$1" || exit 1
trap '' PIPE
echo ready
pids=' '
while read -r line; do
  pid=${line#?}
  case $line in
    +*) pids="$pids$pid " ;;
    -*) case $pids in *" $pid "*) pids="${pids%% "$pid" *} ${pids#* "$pid" }" ;; esac ;;
  esac
done
for pid in $pids; do
  kill -s KILL -- "-$pid" 2>/dev/null || kill -s KILL "$pid" 2>/dev/null
done
# A process that is still dying can write one more file.
rm -rf "$1" || { sleep 1; rm -rf "$1"; }
