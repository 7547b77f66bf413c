// Stores a planned eval whole, with its programs and its files, so that nothing changes under it.
import type { Eval } from '#shared/contract/evals';
import { digestOf } from '#shared/digest';
import { type Failure, isFailure, toFailureRecord } from '#shared/failure';
import { filesIn } from '#shared/files';
import type { Json } from '#shared/json';
import { needsIn } from '#shared/needs';
import type { NamedFiles } from '../files/paths';
import { whileHolding } from '../files/uploads';
import { newId } from '../runs/store/ids';
import { subjectOf } from '../runs/store/subject';
import { toColumn } from '../store/columns';
import { holdJson, holdStored } from '../store/content';
import type { Database } from '../store/database';
import { saveSnapshot } from '../store/snapshots';
import type { CaseContent } from './cases/case';
import type { Plan } from './plan';
import { previewOf } from './preview';
import { holderOf } from './store';

function holdFiles(db: Database, holder: string, value: Json): Json {
  for (const { $file } of filesIn(value)) holdStored(db, holder, $file);
  return value;
}

/** `begin` is called in the same transaction. */
export function createEval<Result>(db: Database, plan: Plan, begin: (id: string) => Result): Promise<Result> {
  return whileHolding(db, async (meanwhile) => {
    const store = async (named: NamedFiles | Failure): Promise<Json | Failure> =>
      isFailure(named) ? named : named.store(named.preview, (input) => holdFiles(db, meanwhile, input));
    const inputs: (Json | Failure)[][] = [];
    for (const each of plan.cases) {
      const row = [];
      for (const named of each.inputs) row.push(await store(named));
      inputs.push(row);
    }
    return db.transaction(() => begin(insert(db, plan, inputs)));
  });
}

function insert(db: Database, { request, pinned, columns, cases }: Plan, inputs: (Json | Failure)[][]): string {
  const id = newId();
  const hold = (value: Json): string => holdJson(db, holderOf(id), holdFiles(db, holderOf(id), value));
  const programAt = (column: number): number => Math.floor((column * pinned.length) / columns.length);
  const kept: Eval['request'] = {
    ...request,
    cases: 'text' in request.cases ? { name: request.cases.name } : request.cases,
  };
  db.run(
    'INSERT INTO evals (id, created_at, request, budget_usd) VALUES (?, ?, ?, ?)',
    ...[id, Date.now(), toColumn(kept), request.budgetUsd ?? null],
  );

  for (const [number, heading] of columns.entries()) {
    const program = pinned[programAt(number)] as Plan['pinned'][number];
    db.run(
      'INSERT INTO eval_columns VALUES (?, ?, ?, ?, ?)',
      ...[id, number, saveSnapshot(db, program.snapshot), toColumn(needsIn(program)), toColumn(heading)],
    );
  }

  for (const [number, { name, runId, checks, baseline, workdir, past, files = [] }] of cases.entries()) {
    const taken = inputs[number] ?? [];
    const input = taken.find((each): each is Json => !isFailure(each)) ?? null;
    const content: CaseContent = {
      name,
      input,
      checks,
      files,
      ...(baseline !== undefined && { baseline }),
      ...(workdir && { workdir }),
    };
    const shown = baseline === undefined ? undefined : previewOf(baseline);
    db.run(
      'INSERT INTO eval_cases VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[id, number, toColumn({ name, subject: subjectOf(input), runId, baseline: shown }), checks.length],
      ...[
        baseline === undefined ? null : digestOf(baseline),
        hold(content),
        past ? holdJson(db, holderOf(id), past as Json) : null,
      ],
    );
    for (const column of columns.keys()) {
      const own = taken[programAt(column)] ?? null;
      const state = isFailure(own)
        ? ['error', null, toColumn({ error: toFailureRecord(own), costUsd: 0 })]
        : ['pending', hold(own), null];
      db.run(
        'INSERT INTO eval_cells (eval_id, case_number, column_number, status, input, result) VALUES (?, ?, ?, ?, ?, ?)',
        ...[id, number, column, ...state],
      );
    }
  }
  return id;
}
