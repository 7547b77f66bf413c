import type { Review } from '#shared/contract/author';
import { Failure } from '#shared/failure';
import { asText } from '#shared/json';
import type { CatalogTool, ProgramDraft } from '#shared/tools/catalog-calls';
import { testedDigests } from '../catalog/records';
import { idleTestsWarning } from '../publish/warnings';
import type { Runs } from '../runs';
import { type DraftDeps, proposeDraft } from './drafts';

/** What the agent's run is waiting to publish. */
export async function reviewOf(deps: DraftDeps & { runs: Runs }, id: string): Promise<Review> {
  const { db, runs } = deps;
  const steps = await runs.steps({ id });
  const last = (name: CatalogTool) => steps.findLast(({ tool }) => tool === name);
  const [tested, publishing] = [last('program_test'), last('program_publish')];
  if (!tested || publishing?.status !== 'waiting') {
    throw new Failure('not_found', 'This run has no draft that waits to be published.');
  }
  const draft = (await runs.step({ id, number: publishing.number })).input as ProgramDraft;
  const { output = '' } = await runs.step({ id, number: tested.number });
  const { warnings, ...proposal } = await proposeDraft(deps, draft);
  if (!testedDigests(db).has(proposal.digest)) warnings.push(idleTestsWarning(draft.name));
  const isOvertaken = proposal.replaces !== draft.base;
  return { ...proposal, warnings, isOvertaken, key: publishing.key, testOutput: asText(output) };
}
