import type { EndStep, Recorder } from '../../changes';
import type { ReadyEffect } from '../core/ports';

/** Records what an effect does to its folder. That begins before its intent is committed, and outlasts its time limit. */
export function withChanges(effect: ReadyEffect, recorder: Recorder): ReadyEffect {
  const { touches } = effect;
  if (!touches) return effect;
  let end: EndStep | undefined;
  return {
    ...effect,
    whyNoUndo: () => recorder.whyNoUndo(touches),
    async reserve(signal, key) {
      const release = await effect.reserve?.(signal, key);
      end = await recorder.begin(touches, key, signal).catch((error) => {
        release?.();
        throw error;
      });
      return () => {
        release?.();
        void end?.();
      };
    },
    async dispatch(call) {
      const result = await effect.dispatch(call).finally(end);
      const warning = await end?.();
      return warning && !('unknown' in result) ? { ...result, binding: { ...result.binding, warning } } : result;
    },
  };
}
