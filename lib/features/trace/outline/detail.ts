// How an outline gives way to its budget: quiet steps fold first; the person's words and trouble go last.

export interface Detail {
  /** How many quiet steps share a line. At 0 they are left out. */
  fold: number;
  /** The most characters of what a person typed, and of a plan or brief that a model wrote. */
  person: number;
  plan: number;
  /** The most characters of the agent's last words in a turn, and of its words at a step that stands out. */
  reply: number;
  remark: number;
  /** The most characters of a command or a cause, and how many lines of a cause are given. */
  subject: number;
  causes: number;
  /** On a line of quiet steps: the most characters of the agent's words, and how many calls are named. */
  quiet: { remark: number; named: number };
}

/** Each gives up a little more than the one before. */
const CUTS: Partial<Detail>[] = [
  { plan: 1000, reply: 400, remark: 160, subject: 100, quiet: { remark: 120, named: 3 } },
  ...[2, 3, 4, 6, 10, 20].map((fold) => ({ fold })),
  { fold: Infinity, causes: 1 },
  { plan: 500, reply: 250, quiet: { remark: 80, named: 2 } },
  { remark: 100, subject: 80, quiet: { remark: 0, named: 2 } },
  { person: 3000, reply: 160, quiet: { remark: 0, named: 1 } },
  { plan: 250, reply: 100, remark: 70, subject: 70 },
  { fold: 0 },
  { remark: 0 },
  { person: 1500, plan: 120, reply: 0 },
  { person: 600, subject: 60 },
];

export const DETAILS: [Detail, ...Detail[]] = [
  {
    fold: 1,
    person: 6000,
    plan: 2000,
    reply: 700,
    remark: 240,
    subject: 160,
    causes: 2,
    quiet: { remark: 240, named: 6 },
  },
];
for (const cut of CUTS) DETAILS.push({ ...(DETAILS.at(-1) ?? DETAILS[0]), ...cut });
