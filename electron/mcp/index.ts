import { isDeepStrictEqual } from 'node:util';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ServerNotification,
  type ServerRequest,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import type { Run } from '#shared/contract/runs';
import { Failure, messageOf } from '#shared/failure';
import { type JsonObject, parseJson } from '#shared/json';
import type { RunOptions } from '#shared/run-options';
import { version } from '../../package.json';
import { disguise, revealText } from '../base/exact-numbers';
import type { Host } from '../host';
import { createOffer } from './offer';
import { failureResult, runResult } from './results';
import { reportSteps } from './step-reports';
import { type ProgramTool, WAIT_TOOL } from './tools';
import { openTransport } from './transport';
import { clientWorkdir } from './workdir';

export interface McpOptions {
  workdir?: string;
  favorites?: boolean;
  /** For every run that a client starts. */
  run?: RunOptions;
}

type Call = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Offers the usable programs on stdin and stdout until `until` resolves or the client goes away. */
export async function serveMcp(
  { catalog, runs, events }: Host,
  options: McpOptions,
  until: Promise<unknown>,
): Promise<void> {
  const server = new Server({ name: 'repertoire', version }, { capabilities: { tools: { listChanged: true } } });
  const offer = createOffer(catalog, options);
  let listed: Tool[] | undefined;
  let seenRevision: number | undefined;
  const complain = (error: unknown): void => console.error(`repertoire mcp: ${messageOf(error)}`);
  const tools = async (): Promise<Tool[]> => [...(await offer()).map(({ tool }) => tool), WAIT_TOOL];

  async function follow(id: string, { _meta, sendNotification }: Call): Promise<Run> {
    const progressToken = _meta?.progressToken;
    if (progressToken === undefined) return runs.settled(id);
    const stop = reportSteps(runs, id, (progress, message) => {
      sendNotification({ method: 'notifications/progress', params: { progressToken, progress, message } }).catch(
        complain,
      );
    });
    return runs.settled(id).finally(stop);
  }

  async function run({ program, inputOf }: ProgramTool, args: JsonObject, call: Call): Promise<Run> {
    const workdir = options.workdir ?? (await clientWorkdir(server));
    call.signal.throwIfAborted();
    const { id } = await runs.start({
      program: { name: program },
      input: inputOf(parseJson(revealText(JSON.stringify(args)))),
      workdir,
      ...options.run,
    });
    // The end of the connection aborts calls too, and that leaves their runs to be resumed.
    const cancel = (): void => queueMicrotask(() => server.transport && runs.cancel({ id }).catch(complain));
    if (call.signal.aborted) cancel();
    else call.signal.addEventListener('abort', cancel);
    return follow(id, call);
  }

  async function wait({ run_id: id }: JsonObject, call: Call): Promise<Run> {
    if (typeof id !== 'string') throw new Failure('invalid_input', 'run_id must be the id of a run.');
    return follow((await runs.show({ id })).id, call);
  }

  async function announceChanges(): Promise<void> {
    if (!listed) return;
    // Every step of every run is a change elsewhere, and only the catalog's are worth a scan.
    const { revision } = await catalog.list();
    if (revision === seenRevision) return;
    seenRevision = revision;
    const current = await tools();
    if (isDeepStrictEqual(current, listed)) return;
    listed = current;
    await server.sendToolListChanged();
  }

  server.setRequestHandler(ListToolsRequestSchema, async () => {
    listed = await tools();
    return { tools: disguise(listed) };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, call) => {
    const args = (params.arguments ?? {}) as JsonObject;
    if (params.name === WAIT_TOOL.name) return wait(args, call).then(runResult, failureResult);
    const offered = (await offer()).find(({ tool }) => tool.name === params.name);
    if (!offered) throw new McpError(ErrorCode.InvalidParams, `No usable program is offered as "${params.name}".`);
    return run(offered, args, call).then(runResult, failureResult);
  });
  server.onerror = complain;

  const unsubscribe = events.subscribe((event) => {
    const mayMatter = event.kind === 'changed_elsewhere' || (event.kind === 'changed' && event.topic === 'catalog');
    if (mayMatter) announceChanges().catch(complain);
  });
  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
    process.stdin.once('end', resolve);
  });
  await server.connect(openTransport());
  await Promise.race([until, closed]);
  unsubscribe();
  await server.close();
}
