import { z } from 'zod';
import type { FailureRecord } from '../failure';
import type { FileValue } from '../files';
import type { Json } from '../json';
import { runOptions } from '../run-options';
import { VERDICTS, type Verdict } from './outcomes';
import { json, returns } from './procedure';
import { startRequest } from './runs';

export const EVAL_LIMITS = { cases: 1000, columns: 12, casesFileBytes: 8 * 1024 * 1024 } as const;

/** The `source` of the outcome that a verdict on a cell is. */
export const VERDICT_SOURCE = 'compare';

export type CellAddress = { id: string; case: number; column: number };

/** The `evidence` of that outcome. */
export const cellEvidence = (cell: CellAddress): string => `eval:${cell.id}:${cell.case}:${cell.column}`;

export function cellInEvidence(evidence: string): CellAddress | undefined {
  const [, id, row, column] = /^eval:([\w-]+):(\d+):(\d+)$/.exec(evidence) ?? [];
  return id === undefined ? undefined : { id, case: Number(row), column: Number(column) };
}

export const CHECK_KINDS = ['exact', 'contains', 'schema', 'judge'] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

const budgetUsd = z.number('The budget must be a number of dollars.').positive('The budget must be more than 0.');

const caseSource = z.union([
  /** A cases file of this machine. Paths in its file inputs start from its folder. */
  z.object({ path: z.string() }),
  /** The text of one. Such paths start from the working folder. */
  z.object({ name: z.string(), text: z.string() }),
  /** Past runs. Each gives its input, its output as the baseline, and the results of its outside effects and questions. */
  z.object({ runs: z.array(z.string()).min(1, 'Choose at least one run.') }),
]);
export type CaseSource = z.infer<typeof caseSource>;

export const evalRequest = z.object({
  programs: z.array(startRequest.shape.program).min(1, 'Choose at least one program.'),
  /** Each is `provider/name`, and replaces the model of every request. Without any, programs use their own. */
  models: z.array(z.string()).optional(),
  cases: caseSource,
  /** Added to every case. An `exact` check that expects nothing stands for the output of the case's past run. */
  checks: z.array(z.object({ kind: z.enum(CHECK_KINDS), expected: json.optional() })).optional(),
  /** With `network`, cells may read from the network. They never change anything there. */
  allow: startRequest.shape.allow,
  /** The folder of which each cell gets a copy. By default that of the past run, or else an empty one. */
  workdir: z.string().optional(),
  /** The model that judges. By default the default model. */
  judge: z.string().optional(),
  /** For all cells and their judges together. */
  budgetUsd: budgetUsd.optional(),
  ...runOptions.shape,
});
export type EvalRequest = z.infer<typeof evalRequest>;

/** `interrupted` means that its process ended, or could not go on. */
export type EvalStatus = 'running' | 'completed' | 'cancelled' | 'over_budget' | 'interrupted';

/** One program on one model. */
export type EvalColumn = {
  /** Tells it from the eval's other columns. */
  label: string;
  program: string;
  /** The name, with any revision, or the path by which it was asked for. */
  reference: string;
  digest: string;
  revision?: string;
  model?: string;
};

/** `checks` counts those of all cases. */
export type EvalPlan = { cases: number; columns: EvalColumn[]; checks: number };

/** `expected` is the value, the text, the schema, or what the judge is asked. */
export type CaseCheck = { kind: CheckKind; expected: Json };

/** `reason` says why it failed, or why the judge decided as it did. */
export type CheckResult = CaseCheck & { passed: boolean; reason?: string };

export type EvalCase = {
  name: string;
  /** The start of its input, on one line. */
  subject: string;
  /** The past run that it was made from, which may have been deleted since. */
  runId?: string;
  /** The start of that run's output. */
  baseline?: string;
};

/**
 * `pending` is also a cell that was stopped halfway. `passed` is one that completed and failed no check, `failed` one
 * that failed a check, and `error` one whose program failed.
 */
export type CellStatus = 'pending' | 'running' | 'passed' | 'failed' | 'error';

/** One case in one column. Both are counted from 0. */
export type Cell = {
  case: number;
  column: number;
  status: CellStatus;
  /** Its trial, which `runs.show` opens. */
  runId?: string;
  /** The start of its output, as text. */
  preview?: string;
  /** Whether its output differs from the baseline, or where the case has none, from the first column's. */
  differs?: boolean;
  error?: Pick<FailureRecord, 'code' | 'message'>;
  /** `total` is the number of the case's checks, of which none is made when the program fails. */
  checks: { passed: number; total: number };
  /** Of the trial, without the judge. Null when a price is unknown. */
  costUsd: number | null;
  /** Where that is null, as much of it as is known. */
  knownCostUsd?: number;
  durationMs?: number;
  verdict?: Verdict;
};

export type CellDetail = Omit<Cell, 'checks' | 'error'> & {
  output?: Json;
  error?: FailureRecord;
  checks: CheckResult[];
  /** Those that its trial gave or sent. */
  files: FileValue[];
};

export type CaseDetail = { name: string; input: Json; baseline?: Json; cells: CellDetail[] };

export type EvalSummary = {
  id: string;
  status: EvalStatus;
  /** Why it stopped, or why its budget cannot hold it. */
  notice?: string;
  createdAt: number;
  columns: EvalColumn[];
  /** How many cells are in each state. */
  counts: Record<CellStatus, number>;
  budgetUsd?: number;
  /** What is known to be spent, judges included. */
  spentUsd: number;
  /** Some requests had no known price, and are not in that sum. */
  unpriced: boolean;
};

/** `cells` go case by case, and within a case column by column. */
export type Eval = EvalSummary & {
  /** As it was started, but without the text of a cases file. */
  request: Omit<EvalRequest, 'cases'> & { cases: { path: string } | { name: string } | { runs: string[] } };
  /** How many cells that have ended `resume` would try again. */
  retryable: number;
  cases: EvalCase[];
  cells: Cell[];
};

const one = z.object({ id: z.string() });
export const resumeRequest = one.extend({ budgetUsd: budgetUsd.nullable().optional() });
const row = one.extend({ case: z.number().int().min(0) });
const cell = row.extend({ column: z.number().int().min(0) });

/** An eval goes on in the background, and announces each change under the topic `evals`. */
export const evals = {
  /** Rejects as `start` would, and neither stores nor installs anything. */
  plan: returns<EvalPlan>().input(evalRequest),
  /** Pins the programs and checks every case first. When it rejects, nothing was stored or spent. */
  start: returns<Eval>().input(evalRequest),
  /** Newest first. */
  list: returns<EvalSummary[]>().input(z.object({ program: z.string().optional() })),
  show: returns<Eval>().input(one),
  case: returns<CaseDetail>().input(row),
  /** Stops its cells where they are. */
  cancel: returns<Eval>().input(one),
  /**
   * What was finished is not paid for again. Cells that failed because their model could not be reached are tried again.
   * `budgetUsd` replaces its budget, and null removes that.
   */
  resume: returns<Eval>().input(resumeRequest),
  /** Records an outcome on the cell's trial, in place of the cell's earlier verdict. Null only takes that back. */
  verdict: returns<void>().input(cell.extend({ verdict: z.enum(VERDICTS).nullable() })),
  /** With its trials, and so with their verdicts. One that is running has to be cancelled first. */
  remove: returns<void>().input(one),
};
