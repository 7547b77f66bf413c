import type { Command } from 'commander';
import type { McpOptions } from '../../mcp';
import { addExamples } from '../help';
import { interrupted, type Session } from '../session';

export function addMcpCommand(program: Command, session: Session): void {
  const mcp = program
    .command('mcp')
    .description('offer the usable programs as tools to an MCP client, on stdin and stdout')
    .option('--workdir <dir>', "the folder that programs work in (default: the client's open folder)")
    .option('--favorites', 'offer only the favorites')
    .option('--default-model', 'use the default model where a program names one that is not connected')
    .option('--unconfined', 'consent to run with no sandbox, on a system that has none')
    .action(async (options: McpOptions) => {
      const { serveMcp } = await import('../../mcp');
      await serveMcp(await session.host(), options, interrupted());
    });
  addExamples(mcp, 'mcp --workdir ~/code/shop', 'mcp --favorites');
}
