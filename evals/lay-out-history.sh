#!/bin/sh
set -eu
evals=$(dirname "$0")
exec "$evals/../node_modules/.bin/tsx" "$evals/lay-out-history.ts"
