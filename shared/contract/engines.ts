import { z } from 'zod';
import { returns } from './procedure';

const name = z.string().trim().min(1);
const path = z.string().trim().min(1).optional();

/** How to reach the workers of one team. Paths are on this machine. */
export const temporalServer = z.object({
  /** `host` or `host:port`. */
  address: name,
  namespace: name,
  taskQueue: name,
  tls: z.boolean(),
  /** The authority that signed the server's certificate, where the system does not know it. */
  caFile: path,
  /** With `keyFile`, the certificate by which the server knows this machine. */
  certFile: path,
  keyFile: path,
  /** The folder, shared with the workers, through which large programs and inputs travel. */
  blobs: path,
});
export type TemporalServer = z.infer<typeof temporalServer>;

export type EngineChoice = {
  /** Where new runs go. A run stays where it started. */
  engine: 'local' | 'temporal';
  /** The one that was last chosen. */
  server?: TemporalServer;
  hasApiKey: boolean;
};

export const engines = {
  choice: returns<EngineChoice>(),
  chooseLocal: returns<void>(),
  /** Only a server that answers is chosen. Without `apiKey`, the one kept for its address stays; an empty one removes it. */
  chooseTemporal: returns<void>().input(z.object({ server: temporalServer, apiKey: z.string().trim().optional() })),
  /** Those that have lately asked the chosen server for work. */
  workers: returns<string[]>(),
};
