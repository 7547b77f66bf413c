import type { TestProject } from 'vitest/node';
import { startTemporal } from '../../scripts/temporal-server.mjs';

/** One server for the tests that leave it running. Each test has task queues of its own. */
export default async function setup(project: TestProject) {
  const server = await startTemporal();
  project.provide('temporal', server.address);
  return server.kill;
}
