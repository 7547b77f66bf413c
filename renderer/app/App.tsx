import { Tooltip } from 'radix-ui';
import { type ReactNode, Suspense, useLayoutEffect, useRef } from 'react';
import { useConnection } from '../api/live';
import { ChatPage } from '../chat/ChatPage';
import { ProgramsPage } from '../programs/ProgramsPage';
import { SetupDialog } from '../programs/SetupDialog';
import { SourcesDialog } from '../programs/SourcesDialog';
import { Button } from '../ui/Button';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { Loading, Spinner } from '../ui/States';
import { Toaster } from '../ui/Toaster';
import { type Route, useNavigation } from '../window/navigation';
import { useOverlay } from '../window/overlay';
import { useTheme } from '../window/theme';
import { useShortcuts } from './actions';
import { useFailureToasts } from './failure-toasts';
import { lazyPage } from './lazy-page';
import { Palette } from './Palette';
import { Sidebar } from './Sidebar';

const RunsPage = lazyPage(async () => (await import('../runs/RunsPage')).RunsPage);
const RunPage = lazyPage(async () => (await import('../runs/RunPage')).RunPage);
const InboxPage = lazyPage(async () => (await import('../runs/InboxPage')).InboxPage);
const AuthoringPage = lazyPage(async () => (await import('../authoring/AuthoringPage')).AuthoringPage);
const TriggersPage = lazyPage(async () => (await import('../triggers/TriggersPage')).TriggersPage);
const ComparisonsPage = lazyPage(async () => (await import('../compare/ComparisonsPage')).ComparisonsPage);
const ComparisonPage = lazyPage(async () => (await import('../compare/result/ComparisonPage')).ComparisonPage);
const SetupPage = lazyPage(async () => (await import('../compare/setup/SetupPage')).SetupPage);
const SettingsPage = lazyPage(async () => (await import('../settings/SettingsPage')).SettingsPage);

export function App(): ReactNode {
  const { route, visit } = useNavigation();
  const { theme } = useTheme();
  const { overlay } = useOverlay();
  const main = useRef<HTMLElement>(null);
  useShortcuts();
  useFailureToasts();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <Tooltip.Provider delayDuration={500}>
      <div className="flex h-dvh">
        <Button className="fixed top-3 left-3 z-50 not-focus:sr-only" onClick={() => main.current?.focus()}>
          Skip to the page
        </Button>
        <ErrorBoundary>
          <Sidebar />
        </ErrorBoundary>
        <div className="my-2 mr-2 flex min-w-0 flex-1 flex-col">
          <main
            ref={main}
            tabIndex={-1}
            className="relative flex min-h-0 flex-1 flex-col overflow-hidden rounded-lg border bg-surface shadow-card outline-none"
          >
            <LostConnection />
            <ErrorBoundary key={route.page}>
              <Suspense fallback={<Loading />}>{pageAt(route, visit)}</Suspense>
            </ErrorBoundary>
          </main>
          <Toaster />
        </div>
      </div>
      {overlay === 'palette' && <Palette />}
      {overlay === 'sources' && <SourcesDialog />}
      <SetupDialog />
    </Tooltip.Provider>
  );
}

function pageAt(route: Route, visit: number): ReactNode {
  switch (route.page) {
    case 'chat':
      return <ChatPage key={visit} id={route.id} />;
    case 'programs':
      return <ProgramsPage selectedId={route.id} />;
    case 'runs':
      return <RunsPage />;
    case 'run':
      return <RunPage key={route.id} id={route.id} />;
    case 'inbox':
      return <InboxPage />;
    case 'authoring':
      return <AuthoringPage key={route.path} path={route.path} />;
    case 'triggers':
      return <TriggersPage program={route.program} />;
    case 'comparisons':
      return <ComparisonsPage />;
    case 'comparison':
      return <ComparisonPage key={route.id} id={route.id} />;
    case 'compare':
      return <SetupPage occasion={route} />;
    case 'settings':
      return <SettingsPage section={route.section} />;
  }
}

function LostConnection(): ReactNode {
  const { lost } = useConnection();
  if (!lost) return null;
  return (
    <div role="alert" className="flex shrink-0 items-center gap-2.5 border-warning/25 border-b bg-warning/8 px-4 py-2">
      <Spinner className="size-3.5" />
      <p>
        <span className="font-medium">Not connected to Repertoire.</span>{' '}
        <span className="text-muted">Trying again. If it was restarted, open the new address that it printed.</span>
      </p>
    </div>
  );
}
