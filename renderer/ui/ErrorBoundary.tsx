import { Component, type ReactNode } from 'react';
import { ErrorState } from './States';

/** Keeps a fault in one part of the window from blanking the rest. React offers this only as a class. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error === undefined) return this.props.children;
    return (
      <ErrorState title="This could not be shown" error={error} onRetry={() => this.setState({ error: undefined })} />
    );
  }
}
