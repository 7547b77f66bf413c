import { homedir } from 'node:os';
import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { Failure } from '#shared/failure';
import { isWithin } from '../base/paths';

/**
 * The client's first open folder, else the one that it started the server in. It is never a tool's argument: programs
 * read there without asking, so a model must not choose it.
 */
export async function clientWorkdir(server: Server): Promise<string> {
  const roots = server.getClientCapabilities()?.roots ? (await server.listRoots()).roots : [];
  if (roots[0]) return fileURLToPath(roots[0].uri);
  // Desktop clients start their servers in / or the home folder, which nobody chose to share.
  if (!isWithin(process.cwd(), homedir())) return process.cwd();
  throw new Failure(
    'bad_workdir',
    'No working folder is set. Add --workdir FOLDER to the `repertoire mcp` command in the settings of this client.',
  );
}
