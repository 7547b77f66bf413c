// What every way of starting a run asks of its program.
import type { FileValue } from '#shared/files';
import type { BuildOptions, ModelChoice, Snapshot } from '#shared/formats/format';
import { adaptInput, inputRefusal, type LoadedProgram, loadClosure, type Programs } from '#shared/formats/loaded';
import type { Json } from '#shared/json';
import { admitFiles } from '../files/admission';
import type { Locate, Naming } from '../files/paths';
import type { Database } from '../store/database';

export const namingFor = (program: LoadedProgram, locate?: Locate, build?: BuildOptions): Naming => ({
  schema: program.description.inputSchema,
  locate,
  adapt: (value) => adaptInput(program, value),
  refuse: (issues) => inputRefusal(program.description, issues),
  onOutput: build?.onOutput,
});

/** The stored files that this input gives to its run. With `only`, it may name no others. */
export function filesFor(db: Database, { description }: LoadedProgram, input: Json, only?: FileValue[]): FileValue[] {
  const { files, issues } = admitFiles(db, description.inputSchema, input, only);
  if (issues.length > 0) throw inputRefusal(description, issues);
  return files;
}

/** The models that it and all that it calls ask for by name. */
export async function modelsIn(programs: Programs, snapshot: Snapshot): Promise<ModelChoice[]> {
  return (await loadClosure(programs, snapshot)).flatMap(({ description }) => description.models ?? []);
}
