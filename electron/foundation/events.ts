import type { HostEvent, Topic } from '#shared/contract/system';

export interface Events {
  emit(event: HostEvent): void;
  changed(topic: Topic, id?: string): void;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: HostEvent) => void): () => void;
}

export function createEvents(): Events {
  const listeners = new Set<(event: HostEvent) => void>();
  const emit = (event: HostEvent): void => {
    for (const listener of listeners) listener(event);
  };
  return {
    emit,
    changed: (topic, id) => emit({ kind: 'changed', topic, id }),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
