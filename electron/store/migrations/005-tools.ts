export const tools = ``;
