import { RPCHandler } from '@orpc/server/message-port';
import type { Host } from '../host';
import { createRouter, HANDLER_OPTIONS } from './router';

type Port = Parameters<RPCHandler<object>['upgrade']>[0] & { start(): void };

/** Serves the contract on a message port until the port closes. */
export function servePort(host: Host, port: Port): void {
  new RPCHandler(createRouter(host), HANDLER_OPTIONS).upgrade(port, { context: {} });
  port.start();
}
