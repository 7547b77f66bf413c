import { Failure } from '#shared/failure';
import { analyze } from '#shared/formats/oaf/analyze';
import { toDot } from '#shared/formats/oaf/export/dot';
import { toIr } from '#shared/formats/oaf/export/ir';
import { toLangGraph } from '#shared/formats/oaf/export/langgraph';
import type { JsonObject } from '#shared/json';
import { encodeText } from '#shared/text';
import { diagnosticLine } from '../catalog/reading/check';
import { readLangGraphRuntime } from '../python/langgraph-runtime';

export function compile(resources: string, source: string, target: string): JsonObject | string {
  const { workflow, diagnostics } = analyze('source.oaf', encodeText(source));
  if (!workflow) throw new Failure('invalid', diagnostics.map(diagnosticLine).join('\n'), { data: diagnostics });
  switch (target) {
    case 'ir':
      return toIr(workflow);
    case 'dot':
      return toDot(workflow);
    case 'langgraph':
      return toLangGraph(workflow, readLangGraphRuntime(resources));
    default:
      throw new Failure('usage', `There is no target "${target}". The targets are ir, langgraph and dot.`);
  }
}
