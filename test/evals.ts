import { join } from 'node:path';
import type { EvalRequest } from '#shared/contract/evals';
import { type Files, tempFolder } from './files';
import type { MockReply, MockRequest } from './mock-provider';
import { hostWithModel } from './mock-provider-fixture';
import { programPath } from './runs';

export const promptOf = ({ body }: MockRequest): string => body.messages.at(-1).content;

/** At the price that `evalHost` sets, a request of the mock's usual size costs this. */
export const REQUEST_USD = 0.1;

/** A host whose local models say who they are and what they were asked, unless `answer` has another reply. */
export async function evalHost(
  answer: (request: MockRequest) => MockReply | undefined | Promise<MockReply | undefined> = () => undefined,
) {
  const { host, mock } = await hostWithModel(
    async (request) => (await answer(request)) ?? `${request.model}: ${promptOf(request)}`,
  );
  await host.models.setPrice({ model: 'local/*', input: 10_000, output: 0 });

  const requestOf = (programs: Files[], cases: object[], more: Partial<EvalRequest> = {}): EvalRequest => ({
    programs: programs.map((files) => ({ path: programPath(files) })),
    cases: { path: join(tempFolder({ 'cases.json': JSON.stringify(cases, null, 1) }), 'cases.json') },
    ...more,
  });
  const start = (...given: Parameters<typeof requestOf>) => host.evals.start(requestOf(...given));
  return {
    ...{ host, mock, evals: host.evals, requestOf, start },
    evaluate: async (...given: Parameters<typeof requestOf>) => host.evals.settled((await start(...given)).id),
    resume: async (id: string, budgetUsd?: number | null) =>
      host.evals.settled((await host.evals.resume({ id, budgetUsd })).id),
    asked: () => mock.requests.map(promptOf),
  };
}
