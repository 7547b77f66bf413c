import type { ModelMessage, ModelRequest } from '#shared/agents/request';
import { joinReasoning, marksIn, type Said, splitReasoning } from './reasoning';

/** Each report reads the whole reply, so a long one is reported only when it has grown by a share of its length. */
const LONG_CHARACTERS = 20_000;
const GROWTH = 1.002;

/** Takes all of the answer so far, and all of the reasoning. */
export type Show = (text: string, reasoning: string) => void;

export interface Transcriber {
  addText(more: string): void;
  /** For what the server has itself told apart as reasoning. */
  addReasoning(more: string): void;
  endThought(): void;
  end(whole: boolean): Said;
}

function promptOf(message: ModelMessage): string[] {
  if (message.role !== 'user') return [];
  const { content } = message;
  return typeof content === 'string' ? [content] : content.map((block) => (block.type === 'text' ? block.text : ''));
}

/** Follows a reply as it streams, and keeps its reasoning out of its answer. */
export function transcribe({ system = '', messages }: ModelRequest, show: Show): Transcriber {
  const named = marksIn([system, ...messages.flatMap(promptOf)].join('\n'));
  let [content, thoughts] = ['', ''];
  let shown: Said = { text: '', reasoning: '' };
  let nextReportAt = 0;

  function report(whole: boolean): Said {
    const split = splitReasoning(content, { whole, named });
    // Some servers send it both ways.
    const reasoning = thoughts.trim() === split.reasoning ? split.reasoning : joinReasoning(thoughts, split.reasoning);
    const text = thoughts ? split.text.replace(/^\n+/, '') : split.text;
    if (text !== shown.text || reasoning !== shown.reasoning) show(text, reasoning);
    shown = { text, reasoning };
    return shown;
  }

  function grown(): void {
    const length = content.length + thoughts.length;
    if (length < nextReportAt) return;
    if (length > LONG_CHARACTERS) nextReportAt = length * GROWTH;
    report(false);
  }

  return {
    addText(more) {
      content += more;
      grown();
    },
    addReasoning(more) {
      thoughts += more;
      grown();
    },
    endThought() {
      thoughts &&= `${thoughts.trimEnd()}\n\n`;
    },
    end: report,
  };
}
