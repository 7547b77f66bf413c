import type { AnyContractProcedure } from '@orpc/contract';
import { type AnyProcedure, type AnyRouter, implement, ORPCError, ValidationError } from '@orpc/server';
import { contract } from '#shared/contract/index';
import { badRequest, type Service } from '#shared/contract/procedure';
import { toFailureRecord } from '#shared/failure';

type Services = { [Group in keyof typeof contract]: Service<(typeof contract)[Group]> };
type Method = (input: unknown, signal?: AbortSignal) => Promise<unknown> | AsyncGenerator<unknown>;

/** Serves each procedure of the contract by the service method of the same name; `Services` proves that they fit. */
export function createRouter(services: Services): AnyRouter {
  const groups: Record<string, Record<string, AnyContractProcedure>> = contract;
  return mapValues(groups, (procedures, group) =>
    mapValues(procedures, (procedure, name): AnyProcedure => {
      const service = services[group as keyof Services] as unknown as Record<typeof name, Method>;
      return implement(procedure).handler(({ input, signal }) => {
        const result = (service[name] as Method)(input, signal);
        return Symbol.asyncIterator in result ? reportingFailures(result) : result;
      });
    }),
  );
}

/** Handler options for every transport: whatever a call throws reaches the window as a `FailureRecord`. */
export const HANDLER_OPTIONS = {
  clientInterceptors: [({ next }: { next(): Promise<unknown> }) => next().catch(rethrowForClient)],
};

async function* reportingFailures(stream: AsyncGenerator<unknown>): AsyncGenerator<unknown> {
  try {
    yield* stream;
  } catch (error) {
    rethrowForClient(error);
  }
}

function rethrowForClient(error: unknown): never {
  const refusal = error instanceof ORPCError && error.cause instanceof ValidationError ? error.cause : undefined;
  const data = toFailureRecord(refusal ? badRequest(refusal.issues) : error);
  throw new ORPCError('FAILURE', { message: data.message, data });
}

function mapValues<Value, Result>(
  record: Record<string, Value>,
  transform: (value: Value, key: string) => Result,
): Record<string, Result> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, transform(value, key)]));
}
