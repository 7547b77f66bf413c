// biome-ignore lint/style/noRestrictedImports: this is the one guard around it.
import { replaceEqualDeep, type UseMutationOptions, type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useRef } from 'react';

const isEqual = (a: unknown, b: unknown): boolean => replaceEqualDeep(a, b) === a;

/**
 * Every change that a person starts goes through this. Asking for it again while it is under way does nothing, even
 * before the window has drawn the control as busy.
 */
export function useAction<Result, Input = void>(
  options: UseMutationOptions<Result, Error, Input>,
): UseMutationResult<Result, Error, Input> {
  const underWay = useRef(new Map<unknown, Promise<Result>>()).current;
  const mutation = useMutation(options);
  const mutateAsync: typeof mutation.mutateAsync = (...args) => {
    const [input] = args;
    for (const [other, result] of underWay) if (isEqual(other, input)) return result;
    const result = mutation.mutateAsync(...args).finally(() => underWay.delete(input));
    underWay.set(input, result);
    return result;
  };
  // A failure reaches the person through `error`, or as a toast.
  return { ...mutation, mutateAsync, mutate: (...args) => void mutateAsync(...args).catch(() => {}) };
}
