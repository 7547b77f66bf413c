import { type Json, type JsonObject, stringifyJson } from '../../../json';
import { LIMITS } from '../../../limits';
import { entrypointOf } from '../flow';
import { inferProvider } from '../models';
import { type Condition, type Edge, edgesOf, typeName, type Workflow } from '../syntax/tree';

/** The version of OpenAgentFlow whose IR this is. */
const IR_VERSION = '0.1.5';

export function toIr(workflow: Workflow): JsonObject {
  const edges = edgesOf(workflow).filter(({ source }) => source !== 'start');
  const conditionOf = ({ condition }: Edge): Json => (condition ? expression(condition) : null);
  return {
    version: IR_VERSION,
    workflow: {
      name: workflow.name,
      config: Object.fromEntries(workflow.config.map(({ name, value }) => [name, value])),
    },
    state: {
      variables: workflow.state.map((field) => ({
        name: field.name,
        type: typeName(field.type),
        options: field.options.map(({ name, args }) => ({ name, args })),
      })),
    },
    agents: workflow.agents.map(({ name, instructions, model, provider, temperature, tools, inputs, outputs }) => ({
      id: name,
      instructions,
      model: model ?? null,
      provider: provider ?? inferProvider(model) ?? null,
      temperature: temperature ?? null,
      tools,
      inputs,
      outputs,
    })),
    graph: {
      edges: edges
        .filter(({ target }) => target !== 'end')
        .map((edge) => ({ source: edge.source, target: edge.target, condition: conditionOf(edge) })),
      entrypoint: entrypointOf(workflow),
      terminals: edges
        .filter(({ target }) => target === 'end')
        .map((edge) => ({ source: edge.source, condition: conditionOf(edge) })),
    },
  };
}

function expression(condition: Condition): Json {
  switch (condition.kind) {
    case 'literal':
      return { type: 'LiteralExpr', value: condition.value };
    case 'variable':
      return { type: 'IdentifierExpr', name: condition.name };
    case 'not':
      return { type: 'UnaryExpr', operator: 'not', right: expression(condition.operand) };
    case 'chain':
      return condition.rest.reduce<Json>((left, { operator, operand }) => {
        const type = operator === 'and' || operator === 'or' ? 'LogicalExpr' : 'BinaryExpr';
        return { type, operator, left, right: expression(operand) };
      }, expression(condition.first));
  }
}

/**
 * `stringifyJson(ir, 2)` without its recursion, since the IR of a condition is as deep as the condition is
 * long. Past the nesting limit it stops indenting, which keeps the size linear.
 */
export function printIr(ir: Json): string {
  const parts: string[] = [];
  const stack: (string | { value: Json; depth: number })[] = [{ value: ir, depth: 0 }];
  for (let top = stack.pop(); top !== undefined; top = stack.pop()) {
    if (typeof top === 'string') {
      parts.push(top);
      continue;
    }
    const { value, depth } = top;
    const members = typeof value === 'object' && value !== null ? Object.entries(value) : [];
    if (members.length === 0) {
      parts.push(stringifyJson(value));
      continue;
    }
    const isList = Array.isArray(value);
    const newline = depth < LIMITS.nesting ? `\n${'  '.repeat(depth)}` : '';
    const indent = newline && `${newline}  `;
    parts.push(isList ? '[' : '{');
    stack.push(newline + (isList ? ']' : '}'));
    for (const [index, [key, member]] of [...members.entries()].reverse()) {
      const label = isList ? '' : `${JSON.stringify(key)}: `;
      stack.push({ value: member, depth: depth + 1 }, `${index > 0 ? ',' : ''}${indent}${label}`);
    }
  }
  return parts.join('');
}
