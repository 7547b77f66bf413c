export { type AgentOptions, type AgentTool, agent } from './agent';
export { type LlmOptions, llm } from './llm';
export * from './request';
