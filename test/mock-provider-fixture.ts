import { onTestFinished } from 'vitest';
import { testHost } from './host';
import { type MockedProvider, startMockProvider } from './mock-provider';

/** A real host whose default model is the mock's. Both close when the test ends. */
export async function hostWithModel(
  script: Parameters<typeof startMockProvider>[0] = [],
  { provider = 'local', env, home }: { provider?: MockedProvider; env?: NodeJS.ProcessEnv; home?: string } = {},
) {
  const mock = await startMockProvider(script);
  onTestFinished(mock.close);
  return { mock, host: testHost({ home, env: { ...mock.env(provider), ...env } }) };
}
