// The part that a segment plays in its command line. PowerShell ignores case, so programs are listed in lower case.
import { type Segment, wordSet } from "./segment.ts";

/** They prepare or announce the real work. */
const SETTING = wordSet(`
  cd pushd popd export unset set source . echo printf true : sleep wait exit pwd date clear trap local read
  set-location push-location pop-location write-host write-output start-sleep`);

/** They trim or reshape what is piped into them. */
const FILTERS = wordSet(`
  head tail grep egrep fgrep rg sed awk cut sort uniq wc tr tee cat less more column nl jq yq fold paste tac findstr
  select-object select-string select where-object where foreach-object sort-object measure-object out-string out-null
  out-host format-table format-list tee-object convertfrom-json`);

export function isFilter({ program, before, wrappers }: Segment): boolean {
  return before === "|" && FILTERS.has(program.toLowerCase()) && wrappers[0]?.program !== "xargs";
}

/** Whether a segment only serves the others: `cd`, `echo`, `| tail`. */
export function isPlumbing(segment: Segment): boolean {
  return (
    segment.program === "" || (SETTING.has(segment.program.toLowerCase()) && !writesFile(segment)) || isFilter(segment)
  );
}

export function writesFile({ writesTo }: Segment): boolean {
  return writesTo !== undefined && !writesTo.startsWith("/dev/");
}
