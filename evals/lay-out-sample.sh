#!/bin/sh
# Puts the sample session, and instructions that it bears on, in an eval's empty working folder.
set -eu
cp -R "$(dirname "$0")/../sample/." .
printf '# Shop\n\n## Commands\n\n- Run the tests with `npm test`.\n- Check the types with `npm run typecheck`.\n' >CLAUDE.md
