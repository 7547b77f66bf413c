import type { RegistryOffer } from '#shared/agents/request';
import { Failure, isFailure } from '#shared/failure';
import type { Format } from '#shared/formats/format';
import { asText } from '#shared/json';
import type { Services } from '#shared/tools/catalog-calls';
import { MCP_PREFIX } from '#shared/tools/declarations';
import type { Connections } from '../connections';
import type { Formats } from '../formats';
import type { Sandbox } from '../sandbox/sandbox';
import type { Tools } from '../tools';
import { splitMcpName } from '../tools/mcp/names';
import type { CallOptions, ToolScope } from '../tools/tool';
import { matcherFor } from './search';

export type PrepareDeps = { formats: Formats; sandbox: Sandbox; connections: Connections; tools: Tools };

/** For the descriptions and schemas of MCP tools. Those for which it has no room are listed by name alone. */
const DESCRIBED_CHARACTERS = 12_000;

/** Throws what the first draft would meet, before a model is paid to write it. */
export async function requireTestable({ formats, sandbox }: PrepareDeps, format: Format): Promise<void> {
  try {
    await format.validate(format.template('probe'));
    const check = format.needsSandbox ? await sandbox.check() : undefined;
    if (check?.ok === false) {
      throw new Failure('no_sandbox', `The sandbox is not available. ${check.detail} ${check.remedy}`);
    }
  } catch (error) {
    const instead = formats.all.find((other) => other !== format && other.writer && !other.needsSandbox);
    if (!isFailure(error) || !instead) throw error;
    throw new Failure(error.code, `${error.message} A new program in ${instead.label} needs nothing installed.`);
  }
}

export async function servicesFor(
  { connections, tools }: PrepareDeps,
  task: string,
  call: CallOptions & { scope: ToolScope },
): Promise<Services> {
  const servers = await tools.servers();
  const offers = servers.length > 0 ? await serverOffers(tools, call) : [];
  const match = matcherFor(task);
  let room = DESCRIBED_CHARACTERS;
  const listed = offers
    .map((offer) => ({ ...offer, score: match(`${offer.name.replaceAll('_', ' ')} ${offer.description}`).length }))
    .sort((a, b) => b.score - a.score)
    .map(({ name, description, parameters }) => {
      const { server, tool } = splitMcpName(name);
      const { length } = asText({ description, parameters });
      if (length > room) return { server, tool: { name: tool } };
      room -= length;
      return { server, tool: { name: tool, description, parameters } };
    });
  return {
    connections: (await connections.list()).map(({ name, url }) => ({ name, url })),
    servers: servers.map(({ name }) => ({
      name,
      tools: listed.filter(({ server }) => server === name).map(({ tool }) => tool),
    })),
  };
}

/** Those that this run could offer to a model. Writing a program does not wait for a sign-in. */
async function serverOffers(
  tools: Tools,
  { scope, ...options }: CallOptions & { scope: ToolScope },
): Promise<RegistryOffer[]> {
  try {
    const { value } = await (await tools.prepare('describe_tools', {}, scope)).run(options);
    return (value as RegistryOffer[]).filter(({ name }) => name.startsWith(MCP_PREFIX));
  } catch (error) {
    if (isFailure(error, 'sign_in_needed')) return [];
    throw error;
  }
}
