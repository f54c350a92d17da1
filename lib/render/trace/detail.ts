// How an outline gives way to its budget: quiet steps fold first; the person's words and trouble go last.

export interface Detail {
  /** How many quiet steps share a line. At 0 they are left out. */
  fold: number;
  /** The most characters of what a person typed, and of a plan or brief that a model wrote. */
  person: number;
  plan: number;
  /** The most characters of the agent's last words in a turn, and of its other remarks. */
  reply: number;
  remark: number;
  /** The most characters of a command or a cause. */
  subject: number;
  /** How many of a line's untroubled calls are named and not only counted. */
  named: number;
}

const FULLEST: Detail = { fold: 1, person: 6000, plan: 2000, reply: 700, remark: 240, subject: 160, named: 6 };
const BRIEF: Detail = { fold: 1, person: 4000, plan: 1000, reply: 400, remark: 120, subject: 100, named: 3 };
const TERSE: Detail = { fold: Infinity, person: 2000, plan: 400, reply: 200, remark: 80, subject: 100, named: 2 };

export const DETAILS: [Detail, ...Detail[]] = [
  FULLEST,
  BRIEF,
  ...[2, 3, 4, 6, 10, 20, Infinity].map((fold) => ({ ...BRIEF, fold })),
  TERSE,
  { ...TERSE, reply: 120, remark: 0, subject: 80, named: 0 },
  { ...TERSE, fold: 0, plan: 200, reply: 80, remark: 0, subject: 80, named: 0 },
  { fold: 0, person: 1000, plan: 120, reply: 0, remark: 0, subject: 70, named: 0 },
  { fold: 0, person: 500, plan: 120, reply: 0, remark: 0, subject: 60, named: 0 },
];
