import { lazy, type ReactNode } from 'react';
import { StartPage } from './StartPage';

const EditorPage = lazy(async () => ({ default: (await import('./editor/EditorPage')).EditorPage }));

export function AuthoringPage({ path }: { path?: string }): ReactNode {
  return path === undefined ? <StartPage /> : <EditorPage path={path} />;
}
