import type { ModelReply, ModelRequest } from '#shared/agents/request';
import type { models } from '#shared/contract/models';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import type { ModelChoice } from '#shared/formats/format';
import type { Foundation } from '../foundation';
import type { Tool } from '../tools/tool';
import { complete, type Progress, type Requesting } from './complete';
import { setSpendingCap, spendingCaps } from './cost/caps';
import { createGivenPrices } from './cost/given-prices';
import { createPricing } from './cost/pricing';
import { createSpending } from './cost/spending';
import { createNegotiator } from './faults/workarounds';
import { createConnections } from './providers/connections';
import { listModels } from './providers/listing';
import { PROVIDERS, requireProvider } from './providers/providers';
import { createRouting, keyInKeychain } from './providers/routing';

export interface Models extends Service<typeof models> {
  /** The registry's `model_request`. */
  tool: Tool;
  /** A request outside any run, such as the chat's. It counts against the same spending limit. */
  complete(request: ModelRequest, progress: Progress): Promise<ModelReply>;
  /** The providers that a worker could not reach, of the default model and of those that are `named`. */
  inKeychain(named: ModelChoice[]): { name: string; message: string }[];
  /** The keys in use, by provider, so that they can be kept out of the journal. */
  secretValues(): Record<string, string>;
}

export function createModels(deps: Foundation & Pick<Requesting, 'redact'>): Models {
  const { db, events, platform } = deps;
  const connections = createConnections(deps);
  const routing = createRouting({ ...deps, connections });
  const prices = createGivenPrices(deps);
  const spending = createSpending(deps, createPricing(prices));
  const requesting = { spending, negotiate: createNegotiator(), redact: deps.redact };

  return {
    settings: async () => ({
      providers: PROVIDERS.map(connections.describe),
      defaultModel: routing.defaultModel(),
      keyStorage: platform.secrets.kind,
      prices: prices.all(),
      caps: spendingCaps(db),
      ...spending.thisMonth(),
    }),
    async connect({ provider: id, keptIn, ...entered }) {
      const provider = requireProvider(id);
      const connection = connections.propose(provider, entered);
      const names = await listModels(connection);
      const former = routing.defaultModel();
      await connections.save(connection, keptIn);
      routing.settleDefault(former, provider, names);
      events.changed('models');
      return names;
    },
    async keep({ provider: id, keptIn }) {
      const provider = requireProvider(id);
      const connection = connections.find(provider);
      if (!connection?.key || connection.variable)
        throw new Failure(
          'missing_key',
          `No key for ${provider.label} can be opened here. Enter it again in Settings.`,
        );
      await connections.save(connection, keptIn);
      events.changed('models');
    },
    async disconnect({ provider: id }) {
      const provider = requireProvider(id);
      connections.forget(provider);
      routing.dropDefault(provider);
      events.changed('models');
    },
    async list({ provider: id }) {
      const provider = requireProvider(id);
      const connection = connections.find(provider);
      if (!connection) throw new Failure('no_provider', `${provider.label} is not connected. Connect it in Settings.`);
      return listModels(connection);
    },
    async setDefault({ model }) {
      routing.setDefault(model);
      events.changed('models');
    },
    setLimit: async ({ monthlyLimitUsd }) => spending.setLimit(monthlyLimitUsd),
    async setCap({ program, capUsd }) {
      setSpendingCap(db, program, capUsd);
      events.changed('models');
    },
    setPrice: async (price) => prices.set(price),
    removePrice: async ({ model }) => prices.remove(model),
    readiness: ({ named }) => routing.readiness(named),
    inKeychain: (named) => routing.inKeychain(named).map((each) => ({ name: each.id, message: keyInKeychain(each) })),
    tool: {
      async prepare(args, scope) {
        const { createModelTool } = await import('./tool');
        return createModelTool({ ...deps, routing, requesting }).prepare(args, scope);
      },
    },
    async complete(request, progress) {
      const { provider, model: name, timeoutMs } = request;
      const route = await routing.route({ provider, name }, {}, { ...progress, timeoutMs });
      return (await complete(route, request, { ...progress, ...requesting, attachments: new Map() })).reply;
    },
    secretValues: () =>
      Object.fromEntries(connections.all().flatMap(({ provider, key }) => (key ? [[provider.id, key]] : []))),
  };
}
