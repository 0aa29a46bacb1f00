#!/usr/bin/env bash
# usage: kill.sh PROGRAM ROUNDS
# Kills the supervisor or a worker at a random moment of shrinking, again and again. Each time a
# failing case must be on disk, no file may be torn, and no process may be left.
set -u
program=$(realpath "$1")
head -c 12000 /dev/urandom > input
RANDOM=1

report_error() {
  echo "round $round, after killing the $victim: $1"
  cat report
  exit 1
}

for ((round = 0; round < $2; round++)); do
  rm -rf corpus
  victim=$( ((round % 2)) && echo worker || echo supervisor)
  SLOW=500 "$program" --property=long_input --shrink=input > report 2>&1 &
  supervisor=$!
  until compgen -G 'corpus/*/*.case' > /dev/null || ! kill -0 $supervisor; do sleep 0.001; done
  sleep "0.0$((RANDOM % 4))$((RANDOM % 10))"
  if [[ $victim == worker ]]; then pkill -KILL -P $supervisor; else kill -KILL $supervisor; fi
  wait $supervisor
  status=$?
  [[ $status == 1 || ($victim == supervisor && $status == 137) ]] || report_error "exit status $status"

  compgen -G 'corpus/*/check-*.case' > /dev/null || report_error "the finding is lost"
  "$program" --property=long_input --cases=0 --no-shrink > replay 2>&1
  grep -q 'data.size <= 10000' replay || report_error "the finding does not replay"
  ! grep stale replay || report_error "a file is torn"
  for ((tries = 0; tries < 500; tries++)); do
    pgrep -f "^$program " > /dev/null || continue 2
    sleep 0.01
  done
  report_error "a process is left"
done 2> /dev/null
echo "$round rounds survived"
