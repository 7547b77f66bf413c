import type { Rule } from '../request';
import { breakpoints } from './caching';
import { anthropicMessages, chatMessages } from './messages';
import {
  reasoningContent,
  reasoningDetails,
  statelessResponses,
  thinkingBlocks,
  thoughtSignatures,
  toolsWithEffort,
} from './reasoning';
import { anthropicTools, geminiTools, openAiTools } from './tools';

/** What every mock refuses. */
export const RULES: Rule[] = [
  breakpoints,
  chatMessages,
  anthropicMessages,
  openAiTools,
  anthropicTools,
  geminiTools,
  toolsWithEffort,
  statelessResponses,
  reasoningContent,
  reasoningDetails,
  thinkingBlocks,
  thoughtSignatures,
];
