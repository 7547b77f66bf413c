import type { CaseCheck } from '#shared/contract/evals';
import type { FileValue } from '#shared/files';
import type { Json } from '#shared/json';
import type { Past } from '#shared/reuse/past';
import type { Locate } from '../../files/paths';

/** What an eval keeps of a case. */
export type CaseContent = {
  name: string;
  input: Json;
  checks: CaseCheck[];
  baseline?: Json;
  workdir?: string;
  /** Those that its past run got from the network or from a person. */
  files?: FileValue[];
};

/** A case as its source gives it. */
export interface GivenCase extends CaseContent {
  /** Where it comes from, to begin a message about it. */
  place: string;
  /** Lets its input name files by path. */
  locate?: Locate;
  runId?: string;
  past?: Past;
}
