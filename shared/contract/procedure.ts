import {
  type AnyContractProcedure,
  eventIterator,
  type InferContractRouterInputs,
  type InferContractRouterOutputs,
  oc,
  type Schema,
  type,
} from '@orpc/contract';
import { z } from 'zod';
import { Failure } from '../failure';
import type { Json } from '../json';

// Without this, zod probes for `eval`, which the page's content security policy reports.
z.config({ jitless: true });

/** Input crosses a trust boundary and is checked; output comes from the host and is only typed. */
const trusted = <Value>() => type<unknown>() as Schema<Value, Value>;

export const returns = <Output>() => oc.output(trusted<Output>());

export const streams = <Event>() => oc.output(eventIterator(trusted<Event>()));

/** Size and nesting are checked where the value is used, with a message that names the limit. */
export const json = z.custom<Json>((value) => value !== undefined);

export const badRequest = (issues: readonly { message: string }[]): Failure =>
  new Failure('bad_request', [...new Set(issues.map(({ message }) => message))].join(' '));

/** The contract's checks and defaults, for a service that the command line calls directly. */
export function checked<Output>(schema: z.ZodType<Output>, request: unknown): Output {
  const result = schema.safeParse(request);
  if (result.success) return result.data;
  throw badRequest(result.error.issues);
}

type Method<Input, Output> = (
  ...args: unknown extends Input ? [input?: undefined, signal?: AbortSignal] : [input: Input, signal?: AbortSignal]
) => [Output] extends [AsyncIterator<infer Event>] ? AsyncGenerator<Event, void> : Promise<Output>;

/** What the host implements for one group of the contract. The command line calls the same methods. */
export type Service<Group extends Record<string, AnyContractProcedure>> = {
  [Name in keyof Group]: Method<InferContractRouterInputs<Group[Name]>, InferContractRouterOutputs<Group[Name]>>;
};
