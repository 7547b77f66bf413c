import type { Preview } from '#shared/contract/runs';
import { messageOf } from '#shared/failure';
import { LIMITS } from '#shared/limits';
import { diffOf } from '../../base/diff';
import { readText } from './contents';
import { type Change, exists } from './durable';
import type { Workspace } from './workspace';

export const currentText = (path: string): Promise<string> => readText(path, LIMITS.valueBytes, { keepBom: true });

async function diffOfChange({ path, content }: Change, workspace: Workspace): Promise<string> {
  return diffOf(workspace.show(path), exists(path) ? await currentText(path) : null, content);
}

/** The exact diff; or, where none can be made, the request itself and the reason. */
export async function previewChanges(
  { title, request }: { title: string; request: string },
  changes: () => Promise<Change[]>,
  workspace: Workspace,
): Promise<Preview> {
  try {
    const diffs = await Promise.all((await changes()).map((change) => diffOfChange(change, workspace)));
    return { title, kind: 'diff', text: diffs.join('') };
  } catch (error) {
    return { title, kind: 'text', text: `No diff can be shown. ${messageOf(error)}\n\n${request}` };
  }
}
